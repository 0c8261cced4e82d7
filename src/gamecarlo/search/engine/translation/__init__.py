"""Turn the engine's Python into WGSL, for WebGPU, and into JavaScript, for a page.

`translator` walks the statements of a function, and `expressions` what is inside them.
`languages` has what differs between the two targets. `programs` adds the arrays and the
entry point, which make a whole search.
"""

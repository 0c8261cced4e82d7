"""Turn the engine's Python into WGSL, for WebGPU, and into JavaScript, for a page."""

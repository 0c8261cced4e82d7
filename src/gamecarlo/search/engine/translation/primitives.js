// The primitives of integers.py without 64-bit integers, and Python's own arithmetic.

const { abs, max, min } = Math;

function scramble(bits) {
  const x = Math.imul(bits ^ (bits >>> 16), 0x21f0aaad);
  const y = Math.imul(x ^ (x >>> 15), 0x735a2d97);
  return (y ^ (y >>> 15)) >>> 1;
}

// A float holds 53 bits exactly, so multiply by each half of `a` on its own.
function multiply_shift(a, b, bits) {
  const shifted = (a >>> 16) * b + Math.floor(((a & 0xffff) * b) / 65536);
  return Math.floor(shifted / (1 << (bits - 16))) | 0;
}

function fixed_point(part, whole) {
  return Math.floor((part * 65536) / whole) | 0;
}

function wide_remainder(a, b, high, low, upper) {
  const rest = ((BigInt(a) << 31n) | BigInt(b)) % ((BigInt(high) << 30n) | BigInt(low));
  return Number(upper ? rest >> 30n : rest & 0x3fffffffn) | 0;
}

function count_bits(bits) {
  const pairs = bits - ((bits >> 1) & 0x55555555);
  const fours = (pairs & 0x33333333) + ((pairs >> 2) & 0x33333333);
  return Math.imul((fours + (fours >> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}

function floor_divide(a, b) {
  return Math.floor(a / b) | 0;
}

function floor_modulo(a, b) {
  return (a - Math.imul(b, floor_divide(a, b))) | 0;
}

function from_end(index, size) {
  return index < 0 ? index + size : index;
}

// The primitives of integers.py without 64-bit integers, and Python's own arithmetic.

fn scramble(bits: i32) -> i32 {
  var x = u32(bits);
  x = (x ^ (x >> 16u)) * 0x21F0AAADu;
  x = (x ^ (x >> 15u)) * 0x735A2D97u;
  return i32((x ^ (x >> 15u)) >> 1u);
}

// Long multiplication, with digits of 16 bits.
fn multiply_shift(a: i32, b: i32, bits: i32) -> i32 {
  let a0 = u32(a) & 0xFFFFu;
  let a1 = u32(a) >> 16u;
  let b0 = u32(b) & 0xFFFFu;
  let b1 = u32(b) >> 16u;
  let middle = a1 * b0 + a0 * b1 + ((a0 * b0) >> 16u);
  return i32(((a1 * b1) << u32(32 - bits)) + (middle >> u32(bits - 16)));
}

// Long division, one bit at a time, once the product would pass 32 bits.
fn fixed_point(part: i32, whole: i32) -> i32 {
  if (part < 65536) { return i32((u32(part) << 16u) / u32(whole)); }
  var quotient = part / whole;
  var rest = u32(part % whole);
  for (var i = 0; i < 16; i++) {
    rest *= 2u;
    quotient *= 2;
    if (rest >= u32(whole)) {
      rest -= u32(whole);
      quotient += 1;
    }
  }
  return quotient;
}

// Long division again. The remainder is held in two parts, as the divisor is.
fn wide_remainder(a: i32, b: i32, high: i32, low: i32, upper: i32) -> i32 {
  if (high == 0 && low == 1) { return 0; }
  var above = 0;
  var below = 0;
  for (var place = 61; place >= 0; place--) {
    below = 2 * below + ((select(b, a, place >= 31) >> u32(place % 31)) & 1);
    above = 2 * above + (below >> 30u);
    below &= 0x3FFFFFFF;
    if (above > high || (above == high && below >= low)) {
      above -= high + i32(below < low);
      below = (below - low) & 0x3FFFFFFF;
    }
  }
  return select(below, above, upper != 0);
}

fn count_bits(x: i32) -> i32 { return i32(countOneBits(u32(x))); }

fn floor_divide(a: i32, b: i32) -> i32 {
  let quotient = a / b;
  return quotient - i32(quotient * b != a && (a ^ b) < 0);
}

fn floor_modulo(a: i32, b: i32) -> i32 { return a - b * floor_divide(a, b); }

fn from_end(index: i32, size: i32) -> i32 { return index + size * i32(index < 0); }

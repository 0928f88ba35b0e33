//! Arithmetic on single numbers, with the same bits on every machine.
//!
//! Where SPIR-V leaves a result undefined, it is what glslang folds the operation to.

use std::cmp::Ordering;
use std::f64::consts::PI;

use half::{bf16, f16};

use crate::{Op, Scalar};

/// A value of a scalar type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Number {
    scalar: Scalar,
    bits: u64,
}

impl From<bool> for Number {
    fn from(value: bool) -> Number {
        Number { scalar: Scalar::Bool, bits: value.into() }
    }
}

impl Number {
    /// `bits` is cut to the type's width.
    pub fn from_bits(scalar: Scalar, bits: u64) -> Number {
        match scalar {
            Scalar::Bool => Number::from(bits != 0),
            _ => Number { scalar, bits: bits & low_bits(scalar.bits()) },
        }
    }

    /// Wraps to an integer type, and rounds to a float type.
    pub fn from_integer(scalar: Scalar, value: i128) -> Number {
        match scalar {
            // Going through `f64` would round twice.
            Scalar::F32 => Number { scalar, bits: (value as f32).to_bits().into() },
            _ if scalar.is_float() => Number::from_float(scalar, value as f64),
            _ => Number::from_bits(scalar, value as u64),
        }
    }

    /// Rounds to the nearest value of a float type, and towards zero to an integer type.
    pub fn from_float(scalar: Scalar, value: f64) -> Number {
        // Processors disagree on the sign of the NaNs that they make.
        let value = if value.is_nan() { f64::from_bits(0x7ff8 << 48) } else { value };
        let bits = match scalar {
            Scalar::Bool => u64::from(value != 0.0),
            Scalar::BF16 => bf16::from_f32_const(round_to_odd(value)).to_bits().into(),
            Scalar::F16 => f16::from_f32_const(round_to_odd(value)).to_bits().into(),
            Scalar::F32 => (value as f32).to_bits().into(),
            Scalar::F64 => value.to_bits(),
            Scalar::U64 if value >= 0.0 => value as u64,
            Scalar::U32 | Scalar::I64 | Scalar::U64 => {
                i64::try_from(truncate(value)).unwrap_or(i64::MIN) as u64
            }
            _ => i32::try_from(truncate(value)).unwrap_or(i32::MIN) as u64,
        };
        Number::from_bits(scalar, bits)
    }

    pub fn scalar(self) -> Scalar {
        self.scalar
    }

    /// Zero-extended. A bool is 0 or 1.
    pub fn bits(self) -> u64 {
        self.bits
    }

    pub fn to_float(self) -> f64 {
        match self.scalar {
            Scalar::BF16 => bf16::from_bits(self.bits as u16).to_f64_const(),
            Scalar::F16 => f16::from_bits(self.bits as u16).to_f64_const(),
            Scalar::F32 => f32::from_bits(self.bits as u32).into(),
            Scalar::F64 => f64::from_bits(self.bits),
            _ => self.to_integer() as f64,
        }
    }

    /// A float is rounded towards zero.
    pub fn to_integer(self) -> i128 {
        match self.scalar {
            scalar if scalar.is_float() => self.to_float() as i128,
            scalar if scalar.is_signed() => sign_extend(self.bits, scalar.bits()),
            _ => self.bits.into(),
        }
    }

    pub fn convert(self, to: Scalar) -> Number {
        match self.scalar {
            from if from == to => self,
            from if from.is_float() => Number::from_float(to, self.to_float()),
            _ => Number::from_integer(to, self.to_integer()),
        }
    }

    /// One component of an operation that treats components alike. `None` if `op` is not one, or
    /// doesn't take such arguments.
    pub fn apply(op: Op, result: Scalar, args: &[Number]) -> Option<Number> {
        use Ordering::{Equal, Greater, Less};
        Some(match (op, args) {
            (Op::Convert, [x]) => x.convert(result),
            (Op::Select, &[condition, x, y]) => [y, x][usize::from(condition.bits != 0)],
            (Op::Eq, &[x, y]) => (x.compare(y) == Some(Equal)).into(),
            (Op::Ne, &[x, y]) => (x.compare(y) != Some(Equal)).into(),
            (Op::Lt, &[x, y]) => (x.compare(y) == Some(Less)).into(),
            (Op::Gt, &[x, y]) => (x.compare(y) == Some(Greater)).into(),
            (Op::Le, &[x, y]) => matches!(x.compare(y), Some(Less | Equal)).into(),
            (Op::Ge, &[x, y]) => matches!(x.compare(y), Some(Greater | Equal)).into(),
            (Op::IsNan, [x]) => x.to_float().is_nan().into(),
            (Op::IsInf, [x]) => x.to_float().is_infinite().into(),
            (Op::Not, [x]) if result == Scalar::Bool => (x.bits == 0).into(),
            (Op::Neg, [x]) if result.is_float() => Number::from_bits(result, x.bits ^ x.sign_bit()),
            (Op::Abs, [x]) if result.is_float() => {
                Number::from_bits(result, x.bits & !x.sign_bit())
            }
            (Op::Fma, [x, y, z]) if result == Scalar::F32 => {
                let [x, y, z] = [x, y, z].map(|number| number.to_float() as f32);
                Number::from_float(result, libm::fmaf(x, y, z).into())
            }
            _ if args.first()?.scalar.is_float() => {
                let values: smallvec::SmallVec<[f64; 4]> =
                    args.iter().map(|number| number.to_float()).collect();
                Number::from_float(result, float_op(op, &values)?)
            }
            _ => {
                let values: smallvec::SmallVec<[i128; 4]> =
                    args.iter().map(|number| number.to_integer()).collect();
                Number::from_integer(result, integer_op(op, args[0].scalar, &values)?)
            }
        })
    }

    fn compare(self, other: Number) -> Option<Ordering> {
        if self.scalar.is_float() {
            self.to_float().partial_cmp(&other.to_float())
        } else {
            Some(self.to_integer().cmp(&other.to_integer()))
        }
    }

    fn sign_bit(self) -> u64 {
        1 << (self.scalar.bits() - 1)
    }
}

pub(super) fn low_bits(count: u32) -> u64 {
    ((1u128 << count) - 1) as u64
}

pub(super) fn sign_extend(bits: u64, width: u32) -> i128 {
    (i128::from(bits) << (127 - width) << 1) >> (127 - width) >> 1
}

/// A NaN is out of every range.
fn truncate(value: f64) -> i128 {
    if value.is_nan() { i128::MIN } else { value as i128 }
}

/// Narrows so that rounding the result to 16 bits gives what rounding `value` would.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if !nearest.is_finite() || f64::from(nearest) == value {
        return nearest;
    }
    let overshot = f64::from(nearest).abs() > value.abs();
    f32::from_bits((nearest.to_bits() - u32::from(overshot)) | 1)
}

/// The caller wraps the result.
fn integer_op(op: Op, scalar: Scalar, args: &[i128]) -> Option<i128> {
    let width = scalar.bits();
    let unsigned = |x: i128| x as u64 & low_bits(width);
    let amount = |y: i128| y as u32 % width.max(32);
    let field = |offset: i128, count: i128| {
        let offset = offset.clamp(0, width.into()) as u32;
        (offset, count.clamp(0, (width - offset).into()) as u32)
    };
    Some(match (op, args) {
        (Op::Add, &[x, y]) => x + y,
        (Op::Sub, &[x, y]) => x - y,
        (Op::Mul, &[x, y]) => x.wrapping_mul(y),
        (Op::Div, &[_, 0]) => low_bits(width - u32::from(scalar.is_signed())).into(),
        (Op::Div, &[x, y]) => x / y,
        (Op::Rem | Op::Mod, &[x, 0]) => x,
        (Op::Rem, &[x, y]) => x % y,
        (Op::Mod, &[x, y]) => (x % y + y) % y,
        (Op::Neg, &[x]) => -x,
        (Op::Not, &[x]) => !x,
        (Op::And, &[x, y]) => x & y,
        (Op::Or, &[x, y]) => x | y,
        (Op::Xor, &[x, y]) => x ^ y,
        (Op::Shl, &[x, y]) => x << amount(y),
        (Op::Shr, &[x, y]) => x >> amount(y),
        (Op::Abs, &[x]) => x.abs(),
        (Op::Sign, &[x]) => x.signum(),
        (Op::Min, &[x, y]) => x.min(y),
        (Op::Max, &[x, y]) => x.max(y),
        (Op::Clamp, &[x, low, high]) => x.max(low).min(high),
        (Op::BitCount, &[x]) => unsigned(x).count_ones().into(),
        (Op::BitReverse, &[x]) => (unsigned(x).reverse_bits() >> (64 - width)).into(),
        (Op::FindLsb, &[0]) => -1,
        (Op::FindLsb, &[x]) => x.trailing_zeros().into(),
        (Op::FindMsb, &[x]) => x.max(!x).checked_ilog2().map_or(-1, i128::from),
        (Op::BitFieldExtract, &[x, offset, count]) => {
            let (offset, count) = field(offset, count);
            let bits = (x >> offset) as u64 & low_bits(count);
            if scalar.is_signed() { sign_extend(bits, count) } else { bits.into() }
        }
        (Op::BitFieldInsert, &[base, insert, offset, count]) => {
            let (offset, count) = field(offset, count);
            let mask = i128::from(low_bits(count)) << offset;
            (base & !mask) | ((insert << offset) & mask)
        }
        _ => return None,
    })
}

/// The caller rounds the result. An `f64` is wide enough for that to round the basic operations
/// of the narrower types correctly.
fn float_op(op: Op, args: &[f64]) -> Option<f64> {
    Some(match (op, args) {
        (Op::Add, &[x, y]) => x + y,
        (Op::Sub, &[x, y]) => x - y,
        (Op::Mul | Op::VectorTimesScalar | Op::MatrixTimesScalar, &[x, y]) => x * y,
        (Op::Div, &[x, y]) => x / y,
        (Op::Rem, &[x, y]) => libm::fmod(x, y),
        (Op::Mod, &[x, y]) => x - y * libm::floor(x / y),
        (Op::Sign, &[x]) => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
        (Op::Min | Op::NMin, &[x, y]) => min(x, y),
        (Op::Max | Op::NMax, &[x, y]) => max(x, y),
        (Op::Clamp | Op::NClamp, &[x, low, high]) => min(max(x, low), high),
        // `Round` may break ties either way, and GPUs go to even.
        (Op::Round | Op::RoundEven, &[x]) => libm::roundeven(x),
        (Op::Trunc, &[x]) => libm::trunc(x),
        (Op::Floor, &[x]) => libm::floor(x),
        (Op::Ceil, &[x]) => libm::ceil(x),
        (Op::Fract, &[x]) => x - libm::floor(x),
        (Op::Radians, &[x]) => x * (PI / 180.0),
        (Op::Degrees, &[x]) => x * (180.0 / PI),
        (Op::Sin, &[x]) => libm::sin(x),
        (Op::Cos, &[x]) => libm::cos(x),
        (Op::Tan, &[x]) => libm::tan(x),
        (Op::Asin, &[x]) => libm::asin(x),
        (Op::Acos, &[x]) => libm::acos(x),
        (Op::Atan, &[x]) => libm::atan(x),
        (Op::Sinh, &[x]) => libm::sinh(x),
        (Op::Cosh, &[x]) => libm::cosh(x),
        (Op::Tanh, &[x]) => libm::tanh(x),
        (Op::Asinh, &[x]) => libm::asinh(x),
        (Op::Acosh, &[x]) => libm::acosh(x),
        (Op::Atanh, &[x]) => libm::atanh(x),
        (Op::Atan2, &[y, x]) => libm::atan2(y, x),
        (Op::Pow, &[x, y]) => libm::pow(x, y),
        (Op::Exp, &[x]) => libm::exp(x),
        (Op::Log, &[x]) => libm::log(x),
        (Op::Exp2, &[x]) => libm::exp2(x),
        (Op::Log2, &[x]) => libm::log2(x),
        (Op::Sqrt, &[x]) => libm::sqrt(x),
        (Op::InverseSqrt, &[x]) => 1.0 / libm::sqrt(x),
        (Op::Ldexp, &[x, exponent]) => libm::ldexp(x, exponent as i32),
        (Op::FMix, &[x, y, weight]) => x * (1.0 - weight) + y * weight,
        (Op::Step, &[edge, x]) => 1.0 - f64::from(x < edge),
        (Op::SmoothStep, &[low, high, x]) => {
            let t = min(max((x - low) / (high - low), 0.0), 1.0);
            t * t * (3.0 - 2.0 * t)
        }
        (Op::Fma, &[x, y, z]) => libm::fma(x, y, z),
        (Op::QuantizeToF16, &[x]) => match Number::from_float(Scalar::F16, x).to_float() {
            small if small.abs() < f16::MIN_POSITIVE.to_f64_const() => 0f64.copysign(x),
            half => half,
        },
        _ => return None,
    })
}

/// Unlike `f64::min`, it says which of two zeros is the result.
fn min(x: f64, y: f64) -> f64 {
    if y < x || x.is_nan() { y } else { x }
}

fn max(x: f64, y: f64) -> f64 {
    if x < y || x.is_nan() { y } else { x }
}

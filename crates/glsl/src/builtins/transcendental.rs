//! Angles, trigonometry, powers and logarithms.

use wavec_ir::Op::*;
use wavec_sema::builtin::Lowering::Op;
use wavec_sema::builtin::patterns::*;

use super::rows;
use crate::gate::Gate;

const ALWAYS: Gate = Gate::ALWAYS;

rows! {
    "radians" "Converts degrees to radians." {
        (T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Radians);
    }
    "degrees" "Converts radians to degrees." {
        (T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Degrees);
    }
    "sin" "The sine of an angle in radians." {
        (T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Sin);
    }
    "cos" "The cosine of an angle in radians." {
        (T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Cos);
    }
    "tan" "The tangent of an angle in radians." {
        (T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Tan);
    }
    "asin" "The angle, from -π/2 to π/2, that has this sine." {
        (T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Asin);
    }
    "acos" "The angle, from 0 to π, that has this cosine." {
        (T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Acos);
    }
    "atan" "The angle that has this tangent, or that of the direction given as `(y, x)`." {
        (T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Atan);
        (T, T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Atan2);
    }
    "sinh" "The hyperbolic sine." {
        (T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Sinh);
    }
    "cosh" "The hyperbolic cosine." {
        (T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Cosh);
    }
    "tanh" "The hyperbolic tangent." {
        (T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Tanh);
    }
    "asinh" "The inverse of `sinh`." {
        (T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Asinh);
    }
    "acosh" "The inverse of `cosh`, which is never negative." {
        (T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Acosh);
    }
    "atanh" "The inverse of `tanh`." {
        (T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Atanh);
    }
    "pow" "Raises a base that isn't negative to a power." {
        (T, T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Pow);
    }
    "exp" "Raises e to a power." {
        (T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Exp);
    }
    "log" "The logarithm to base e." {
        (T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Log);
    }
    "exp2" "Raises 2 to a power." {
        (T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Exp2);
    }
    "log2" "The logarithm to base 2." {
        (T) -> T where NARROW_FLOATS, VECTORS if ALWAYS => Op(Log2);
    }
    "sqrt" "The square root." {
        (T) -> T where FLOATS, VECTORS if ALWAYS => Op(Sqrt);
    }
    "inversesqrt" "One over the square root." {
        (T) -> T where FLOATS, VECTORS if ALWAYS => Op(InverseSqrt);
    }
}

//! Comparisons of vectors, component by component.

use wavec_ir::Op::*;
use wavec_sema::builtin::Lowering::Op;
use wavec_sema::builtin::patterns::*;

use super::rows;
use crate::gate::Gate;

const ALWAYS: Gate = Gate::ALWAYS;

rows! {
    "lessThan" "`<` for each component." {
        (T, T) -> BOOL_N where NUMBERS, ONLY_VECTORS if ALWAYS => Op(Lt);
    }
    "lessThanEqual" "`<=` for each component." {
        (T, T) -> BOOL_N where NUMBERS, ONLY_VECTORS if ALWAYS => Op(Le);
    }
    "greaterThan" "`>` for each component." {
        (T, T) -> BOOL_N where NUMBERS, ONLY_VECTORS if ALWAYS => Op(Gt);
    }
    "greaterThanEqual" "`>=` for each component." {
        (T, T) -> BOOL_N where NUMBERS, ONLY_VECTORS if ALWAYS => Op(Ge);
    }
    "equal" "`==` for each component." {
        (T, T) -> BOOL_N where NUMBERS_AND_BOOLS, ONLY_VECTORS if ALWAYS => Op(Eq);
    }
    "notEqual" "`!=` for each component." {
        (T, T) -> BOOL_N where NUMBERS_AND_BOOLS, ONLY_VECTORS if ALWAYS => Op(Ne);
    }
    "any" "Whether some component is true." {
        (T) -> BOOL where BOOLS, ONLY_VECTORS if ALWAYS => Op(Any);
    }
    "all" "Whether every component is true." {
        (T) -> BOOL where BOOLS, ONLY_VECTORS if ALWAYS => Op(All);
    }
    "not" "`!` for each component." {
        (T) -> T where BOOLS, ONLY_VECTORS if ALWAYS => Op(Not);
    }
}

//! Rebuilds the operations that a device may lack from those that it has.
//!
//! An emulation is a function with the operation's own signature, made once for each list of types,
//! and the operation becomes a call of it. What an emulation uses is in turn emulated if need be.

mod partition;
mod quad;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wavec_ir::{Builder, Function, FunctionId, InstId, Module, Op, TypeId, Value, Values, WaveOp};
use wavec_source::{Id, Loc, Symbol};

/// The optional features that the module may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Features {
    /// `GroupNonUniformPartitionedEXT`.
    pub partitioned: bool,
    /// `QuadControlKHR`. Without it, a vote in a quad needs all four lanes active, as HLSL's do.
    pub quad_control: bool,
}

impl Features {
    pub const ALL: Features = Features { partitioned: true, quad_control: true };

    fn emulation(self, op: WaveOp) -> Option<Emulation> {
        Some(match op {
            WaveOp::Partition if !self.partitioned => Emulation::Partition,
            WaveOp::Partitioned(how, scan) if !self.partitioned => {
                Emulation::Partitioned(how, scan)
            }
            WaveOp::QuadAny if !self.quad_control => Emulation::QuadVote(Op::Or),
            WaveOp::QuadAll if !self.quad_control => Emulation::QuadVote(Op::And),
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Emulation {
    Partition,
    Partitioned(wavec_ir::Combine, wavec_ir::Scan),
    QuadVote(Op),
}

impl Emulation {
    fn name(self) -> &'static str {
        match self {
            Emulation::Partition => "wave.partition",
            Emulation::Partitioned(..) => "wave.partitioned",
            Emulation::QuadVote(_) => "quad.vote",
        }
    }

    fn build(self, b: &mut Builder<'_>, args: &[Value]) -> Value {
        match self {
            Emulation::Partition => partition::equal_lanes(b, args[0]),
            Emulation::Partitioned(how, scan) => partition::combine(b, how, scan, args[0], args[1]),
            Emulation::QuadVote(join) => quad::vote(b, join, args[0]),
        }
    }
}

/// An emulation for one signature.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Instance {
    emulation: Emulation,
    parameters: SmallVec<[TypeId; 3]>,
    result: TypeId,
}

/// Leaves only operations that `features` cover. Run it before the other passes, which inline the
/// calls that it makes.
pub fn lower(module: &mut Module, features: Features) {
    if features == Features::ALL {
        return;
    }
    let mut made = FxHashMap::default();
    let mut next = 0;
    while next < module.functions.len() {
        let caller = FunctionId::from_index(next);
        next += 1;
        for (id, instance) in missing_operations(module, &module.functions[caller], features) {
            let loc = module.functions[caller].insts[id].loc;
            let callee = *made.entry(instance).or_insert_with_key(|it| define(module, it, loc));
            module.functions[caller].replace_with_call(id, callee);
        }
    }
}

fn missing_operations(
    module: &Module,
    function: &Function,
    features: Features,
) -> Vec<(InstId, Instance)> {
    let missing = function.insts.iter().filter_map(|(id, inst)| {
        let Op::Wave(op) = inst.op else { return None };
        let emulation = features.emulation(op)?;
        let types = function.args(inst).iter().map(|&arg| module.type_of(function, arg));
        Some((id, Instance { emulation, parameters: types.collect(), result: inst.ty }))
    });
    missing.collect()
}

fn define(module: &mut Module, instance: &Instance, first_use: Loc) -> FunctionId {
    let name = Symbol::new(instance.emulation.name());
    let mut b = Builder::new(module, Function::new(Some(name), instance.result));
    b.loc = first_use;
    let args: Values = instance.parameters.iter().map(|&ty| b.param(ty)).collect();
    let result = instance.emulation.build(&mut b, &args);
    b.effect(Op::Return, &[result]);
    let (module, function) = b.finish_in_module();
    module.functions.push(function)
}

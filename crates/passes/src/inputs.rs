//! Traces the values of `AtVertex` and `InterpolateAt…` back to the inputs that they came from.
//!
//! SPIR-V needs the input's variable, while HLSL names a copy of it that may have gone through
//! structs and calls. Optimisation leaves only loads and the moving of components, which is
//! repeated here with other loads.

use rustc_hash::FxHashMap;
use wavec_ir::spirv::{self, BuiltIn, StorageClass};
use wavec_ir::{
    Builder, Decoration, Function, FunctionId, Global, GlobalId, InternSet, Module, Op, Scalar,
    Type, Value, Values,
};
use wavec_source::{Code, Diagnostics, Stage, with_stack};

use crate::body::{Args, Body, NO_VALUE, copy, finish, map_args, mapped};
use crate::{calls, rebuild};

/// For an input, the array of its values at the three vertices.
type PerVertex = FxHashMap<GlobalId, GlobalId>;

fn takes_value(module: &Module, function: &Function, op: Op, args: &[Value]) -> bool {
    use Op::*;
    matches!(op, AtVertex | InterpolateAtCentroid | InterpolateAtSample | InterpolateAtOffset)
        && module.types.pointee(module.type_of(function, args[0])).is_none()
}

pub(crate) fn need_tracing(module: &Module) -> bool {
    let has_any = |function: &Function| {
        function.insts.values().any(|it| takes_value(module, function, it.op, function.args(it)))
    };
    module.entry_points.iter().any(|entry| entry.stage == Stage::Fragment)
        && module.functions.values().any(has_any)
}

pub(crate) fn trace(module: &mut Module, diagnostics: &mut Diagnostics) {
    let mut reached: InternSet<FunctionId> =
        module.entry_points.iter().map(|entry| entry.function).collect();
    let (mut per_vertex, mut next) = (PerVertex::default(), 0);
    while let Some(&id) = reached.get_index(next) {
        next += 1;
        reached.extend(calls::callees(&module.functions[id]));
        rebuild(module, id, |module, old| resolve(module, old, &mut per_vertex, diagnostics));
    }
    for id in reached {
        rebuild(module, id, |module, old| read_first_vertex(module, old, &per_vertex));
    }
    for kept in module.entry_points.iter_mut().flat_map(|entry| &mut entry.kept) {
        *kept = per_vertex.get(kept).copied().unwrap_or(*kept);
    }
}

fn resolve(
    module: &mut Module,
    old: &Function,
    per_vertex: &mut PerVertex,
    diagnostics: &mut Diagnostics,
) -> Function {
    let mut b = Builder::new(module, old.emptied());
    let (mut map, mut args) = (vec![NO_VALUE; old.insts.len()], Vec::new());
    for (at, inst) in old.insts.values().enumerate() {
        map_args(&map, old.args(inst), &mut args);
        if !takes_value(b.module, old, inst.op, old.args(inst)) {
            map[at] = copy(&mut b, inst, &args);
            continue;
        }
        b.loc = inst.loc;
        let (op, place, done) = (inst.op, args.get(1).copied(), FxHashMap::default());
        let mut tracer = Tracer { b: &mut b, old, map: &map, per_vertex, op, place, done };
        map[at] = tracer.repeat(old.args(inst)[0]).unwrap_or_else(|| {
            let message = match op {
                Op::AtVertex => "only a `nointerpolation` input has a value at each vertex",
                _ => "only an input of 32-bit floats can be interpolated",
            };
            let error = diagnostics.error(Code::InvalidArgument, inst.loc.into(), message);
            error.help("pass the input itself, or a part or a copy of it");
            args[0]
        });
    }
    finish(b, old, &map)
}

/// Repeats what gave a value, with the inputs read at another place.
struct Tracer<'t, 'm> {
    b: &'t mut Builder<'m>,
    old: &'t Function,
    map: &'t [Value],
    per_vertex: &'t mut PerVertex,
    op: Op,
    /// The vertex, sample or offset.
    place: Option<Value>,
    done: FxHashMap<Value, Value>,
}

impl Tracer<'_, '_> {
    fn repeat(&mut self, value: Value) -> Option<Value> {
        use Op::*;
        let Some((inst, args)) = self.old.definition(value) else { return Some(value) };
        if let Some(&known) = self.done.get(&value) {
            return Some(known);
        }
        let traced = match inst.op {
            Load => 0,
            VectorExtractDynamic => 1,
            Extract | Insert | Shuffle | Construct | Convert | Bitcast | Copy | Ne => args.len(),
            _ => return None,
        };
        let mut operands: Args = args.iter().map(|&arg| mapped(self.map, arg)).collect();
        for (operand, &arg) in operands.iter_mut().zip(&args[..traced]) {
            *operand = with_stack(|| self.repeat(arg))?;
        }
        let repeated = match inst.op {
            Load => self.read(operands[0])?,
            _ => copy(self.b, inst, &operands),
        };
        self.done.insert(value, repeated);
        Some(repeated)
    }

    fn read(&mut self, pointer: Value) -> Option<Value> {
        let id = self.b.function.root(pointer).as_global()?;
        let input = &self.b.module.globals[id];
        let is_flat = Decoration::find(&input.decorations, spirv::Decoration::Flat).is_some();
        let is_interpolated = matches!(
            input.builtin(),
            None | Some(BuiltIn::BaryCoordKHR | BuiltIn::BaryCoordNoPerspKHR)
        );
        if self.b.pointee(pointer).0 != StorageClass::Input || !is_interpolated {
            return None;
        }
        match (self.op, is_flat) {
            (Op::AtVertex, false) => None,
            (Op::AtVertex, true) => {
                let array = self.vertices_of(id)?;
                let vertex = self.b.access(array.into(), self.place.as_slice());
                let part = self.same_part(pointer, vertex);
                Some(self.b.load(part))
            }
            (_, true) => Some(self.b.load(pointer)),
            (_, false) => self.interpolate(pointer),
        }
    }

    fn vertices_of(&mut self, id: GlobalId) -> Option<GlobalId> {
        if let Some(&known) = self.per_vertex.get(&id) {
            return Some(known);
        }
        let module = &mut *self.b.module;
        let (class, element) = module.types.pointee(module.globals[id].ty)?;
        let length = Some(module.u32_constant(3));
        let array = module.types.intern(Type::Array { element, length, stride: None });
        let mut input =
            Global { ty: module.types.pointer(class, array), ..module.globals[id].clone() };
        input.decorations.push(Decoration::flag(spirv::Decoration::PerVertexKHR));
        Some(*self.per_vertex.entry(id).or_insert(module.globals.push(input)))
    }

    /// The part of `whole` that `pointer` is of its variable.
    fn same_part(&mut self, pointer: Value, whole: Value) -> Value {
        let Some(chain) = self.b.function.made_by(Op::AccessChain, pointer).map(Values::from)
        else {
            return whole;
        };
        let base = with_stack(|| self.same_part(chain[0], whole));
        self.b.access(base, &chain[1..])
    }

    fn interpolate(&mut self, pointer: Value) -> Option<Value> {
        let ty = self.b.pointee(pointer).1;
        if let Some((scalar, _)) = ty.shape() {
            let args: Values = std::iter::once(pointer).chain(self.place).collect();
            return (scalar == Scalar::F32).then(|| self.b.emit(self.op, ty, &args));
        }
        let mut parts = Values::new();
        for index in 0..self.b.module.part_count(ty)? {
            let index = self.b.u32(index);
            let part = self.b.access(pointer, &[index]);
            parts.push(with_stack(|| self.interpolate(part))?);
        }
        Some(self.b.construct(ty, &parts))
    }
}

/// An input that has become an array still has the value of the first vertex.
fn read_first_vertex(module: &mut Module, old: &Function, per_vertex: &PerVertex) -> Function {
    let mut b = Builder::new(module, old.emptied());
    let (mut map, mut args) = (vec![NO_VALUE; old.insts.len()], Vec::new());
    let first = b.u32(0);
    for (at, inst) in old.insts.values().enumerate() {
        map_args(&map, old.args(inst), &mut args);
        for arg in &mut args {
            if let Some(&array) = arg.as_global().and_then(|id| per_vertex.get(&id)) {
                *arg = b.access(array.into(), &[first]);
            }
        }
        map[at] = copy(&mut b, inst, &args);
    }
    finish(b, old, &map)
}

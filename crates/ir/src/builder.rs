//! Builds a function that keeps the rules of [`function`](crate::function).
//!
//! Operations on constants are folded, code that can't be reached is dropped, and a region that is
//! still open when the next marker comes gets its natural jump. So callers write constructs as the
//! source has them.

use smallvec::SmallVec;
use spirv::StorageClass;
use wavec_source::{Loc, Symbol};

use crate::{ConstantKind, Flags, Function, Module, Op, Scalar, Type, TypeId, Value, ValueKind};

pub type Values = SmallVec<[Value; 4]>;

pub struct Builder<'m> {
    pub module: &'m mut Module,
    pub function: Function,
    /// Given to each new instruction, like `flags`.
    pub loc: Loc,
    pub flags: Flags,
    /// Whether operations on specialization constants become constants too, where SPIR-V allows.
    pub derive_constants: bool,
    constructs: Vec<Construct>,
    reachable: bool,
}

struct Construct {
    /// `None` if the whole construct is unreachable and nothing of it is kept.
    opener: Option<Value>,
    /// The marker that started the current region.
    marker: Op,
    exited: bool,
    continued: bool,
}

impl<'m> Builder<'m> {
    pub fn new(module: &'m mut Module, function: Function) -> Builder<'m> {
        Builder {
            module,
            function,
            loc: Loc::NONE,
            flags: Flags::empty(),
            derive_constants: false,
            constructs: Vec::new(),
            reachable: true,
        }
    }

    /// Returns from the function if its end can be reached.
    pub fn finish(self) -> Function {
        self.finish_in_module().1
    }

    /// Like [`finish`](Self::finish), and it hands the module back.
    pub fn finish_in_module(mut self) -> (&'m mut Module, Function) {
        if self.function.result == TypeId::VOID {
            self.effect(Op::Return, &[]);
        } else {
            let nothing = self.undefined(self.function.result);
            self.effect(Op::Return, &[nothing]);
        }
        (self.module, self.function)
    }

    pub fn is_reachable(&self) -> bool {
        self.reachable
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(&self.function, value)
    }

    /// Any instruction but a marker or a jump to a construct.
    #[inline]
    pub fn emit(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Value {
        let is_fixed =
            |arg: &Value| matches!(arg.kind(), ValueKind::Constant(_) | ValueKind::Literal(_));
        // Even unreachable code may need a constant, such as an array's length.
        if args.iter().all(is_fixed)
            && let Some(constant) = self.fold(op, ty, args)
        {
            return constant;
        }
        if !self.reachable {
            return self.undefined(ty);
        }
        self.reachable = !op.is_terminator();
        self.function.push(op, ty, args, self.flags, self.loc).into()
    }

    fn fold(&mut self, op: Op, ty: TypeId, args: &[Value]) -> Option<Value> {
        if !op.effects().is_empty() || op == Op::Copy || self.flags.contains(Flags::NON_UNIFORM) {
            return None;
        }
        match self.module.fold(op, ty, args) {
            None if self.derive_constants => self.module.derive(op, ty, args).map(Value::from),
            folded => folded.map(Value::from),
        }
    }

    /// An instruction with no result.
    pub fn effect(&mut self, op: Op, args: &[Value]) {
        self.emit(op, TypeId::VOID, args);
    }

    /// Runs `build` with more flags on what it emits.
    pub fn with_flags<R>(&mut self, flags: Flags, build: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.flags;
        self.flags |= flags;
        let result = build(self);
        self.flags = outer;
        result
    }

    /// Gives a parameter or variable its source name.
    pub fn name(&mut self, value: Value, name: Symbol) {
        self.function.names.extend(value.as_inst().map(|id| (id, name)));
    }
}

/// Control flow.
impl Builder<'_> {
    /// Starts an `If`, `Loop`, `Switch` or `Scope`, and returns the name that jumps use for it.
    pub fn open(&mut self, op: Op, args: &[Value], hints: Flags) -> Value {
        let opener = self
            .reachable
            .then(|| self.function.push(op, TypeId::VOID, args, hints, self.loc).into());
        self.constructs.push(Construct { opener, marker: op, exited: false, continued: false });
        self.reachable &= op != Op::Switch;
        opener.unwrap_or(Value::literal(0))
    }

    /// Starts the next region with an `Else`, `Continuing`, `Case` or `Default`.
    pub fn next_region(&mut self, marker: Op, args: &[Value]) {
        match marker {
            Op::Case | Op::Default => self.effect(Op::Fallthrough, &[]),
            _ => self.leave_region(),
        }
        let Some(construct @ Construct { opener: Some(_), .. }) = self.constructs.last_mut() else {
            return;
        };
        construct.marker = marker;
        let entered = marker != Op::Continuing || construct.continued;
        self.mark(marker, args, entered);
    }

    /// Ends the innermost construct, adding an empty `Else` or `Continuing` if it has none yet.
    pub fn close(&mut self) {
        match self.constructs.last().map(|construct| construct.marker) {
            Some(Op::If) => self.next_region(Op::Else, &[]),
            Some(Op::Loop) => self.next_region(Op::Continuing, &[]),
            _ => {}
        }
        self.leave_region();
        if let Some(Construct { opener: Some(_), exited, .. }) = self.constructs.pop() {
            self.mark(Op::End, &[], exited);
        }
    }

    /// Receives the next value of the jumps to the marker just written.
    pub fn param(&mut self, ty: TypeId) -> Value {
        self.emit(Op::Param, ty, &[])
    }

    /// An `Exit` from a construct or a `Continue` of a loop.
    pub fn jump(&mut self, op: Op, target: Value, values: &[Value]) {
        if !self.reachable {
            return;
        }
        let mut enclosing = self.constructs.iter_mut().rev();
        if let Some(construct) = enclosing.find(|construct| construct.opener == Some(target)) {
            *if op == Op::Exit { &mut construct.exited } else { &mut construct.continued } = true;
        }
        let args: Values = std::iter::once(target).chain(values.iter().copied()).collect();
        self.effect(op, &args);
    }

    /// Ends a continuing region with a `RepeatIf`.
    pub fn repeat_if(&mut self, args: &[Value]) {
        if let Some(construct) = self.constructs.last_mut() {
            construct.exited |= self.reachable;
        }
        self.effect(Op::RepeatIf, args);
    }

    /// Leaves `target` unless `condition` holds.
    pub fn exit_unless(&mut self, condition: Value, target: Value, values: &[Value]) {
        self.open(Op::If, &[condition], Flags::empty());
        self.next_region(Op::Else, &[]);
        self.jump(Op::Exit, target, values);
        self.close();
    }

    fn leave_region(&mut self) {
        match self.constructs.last() {
            Some(&Construct { opener: Some(opener), marker, .. }) => match marker {
                Op::Loop => self.jump(Op::Continue, opener, &[]),
                Op::Continuing => self.effect(Op::Repeat, &[]),
                _ => self.jump(Op::Exit, opener, &[]),
            },
            _ => debug_assert!(!self.reachable),
        }
    }

    fn mark(&mut self, marker: Op, args: &[Value], entered: bool) {
        self.function.push(marker, TypeId::VOID, args, Flags::empty(), self.loc);
        self.reachable = true;
        if !entered {
            self.effect(Op::Unreachable, &[]);
        }
    }
}

/// Operations whose type follows from their arguments.
impl Builder<'_> {
    pub fn undefined(&mut self, ty: TypeId) -> Value {
        self.module.constant(ty, ConstantKind::Undefined).into()
    }

    pub fn zero(&mut self, ty: TypeId) -> Value {
        self.module.zero_constant(ty).into()
    }

    pub fn u32(&mut self, value: u32) -> Value {
        self.module.u32_constant(value).into()
    }

    pub fn bool(&mut self, value: bool) -> Value {
        self.module.scalar_constant(Scalar::Bool, value.into()).into()
    }

    /// A scalar, vector or matrix with `value`, converted to its type, in every place.
    pub fn number(&mut self, ty: TypeId, value: f64) -> Value {
        let scalar = self.module.types.scalar_of(ty).unwrap_or(Scalar::F64);
        let exact = self.module.scalar_constant(Scalar::F64, value.to_bits()).into();
        let component = self.convert(exact, scalar);
        self.splat(ty, component)
    }

    /// An operation that gives the type of its first argument.
    pub fn apply(&mut self, op: Op, args: &[Value]) -> Value {
        self.emit(op, self.type_of(args[0]), args)
    }

    pub fn compare(&mut self, op: Op, left: Value, right: Value) -> Value {
        self.emit(op, self.type_of(left).with_scalar(Scalar::Bool), &[left, right])
    }

    pub fn select(&mut self, condition: Value, if_true: Value, if_false: Value) -> Value {
        self.emit(Op::Select, self.type_of(if_true), &[condition, if_true, if_false])
    }

    /// `Any` or `All` of a vector. A scalar is its own answer.
    pub fn reduce_bools(&mut self, op: Op, value: Value) -> Value {
        match self.type_of(value) {
            TypeId::BOOL => value,
            _ => self.emit(op, TypeId::BOOL, &[value]),
        }
    }

    /// Converts each component of a scalar or vector.
    pub fn convert(&mut self, value: Value, scalar: Scalar) -> Value {
        let from = self.type_of(value);
        let ty = from.with_scalar(scalar);
        if ty == from { value } else { self.emit(Op::Convert, ty, &[value]) }
    }

    pub fn bitcast(&mut self, value: Value, ty: TypeId) -> Value {
        if ty == self.type_of(value) { value } else { self.emit(Op::Bitcast, ty, &[value]) }
    }

    /// A composite from its parts, or a scalar from itself.
    pub fn construct(&mut self, ty: TypeId, parts: &[Value]) -> Value {
        match *parts {
            [whole] if self.type_of(whole) == ty => whole,
            _ => self.emit(Op::Construct, ty, parts),
        }
    }

    /// `ty` with `component` in every place.
    pub fn splat(&mut self, ty: TypeId, component: Value) -> Value {
        match (self.module.part_count(ty), self.module.types.part(ty, 0)) {
            (Some(count), Some(part)) => {
                let part = self.splat(part, component);
                self.emit(Op::Construct, ty, &Values::from_elem(part, count as usize))
            }
            _ => component,
        }
    }

    /// A part of a composite. A scalar is its own only part.
    pub fn extract(&mut self, composite: Value, index: u32) -> Value {
        match self.module.types.part(self.type_of(composite), index) {
            Some(ty) => self.emit(Op::Extract, ty, &[composite, Value::literal(index)]),
            None => composite,
        }
    }

    /// Every part of a composite of fixed size. A scalar is its own only part.
    pub fn parts(&mut self, composite: Value) -> Values {
        let count = self.module.part_count(self.type_of(composite)).unwrap_or(1);
        (0..count).map(|index| self.extract(composite, index)).collect()
    }

    /// The given components of a scalar or vector.
    pub fn swizzle(&mut self, value: Value, components: &[u8]) -> Value {
        let Some((scalar, size)) = self.type_of(value).shape() else { return value };
        let ty = TypeId::vector(scalar, components.len() as u8);
        match *components {
            _ if components.iter().copied().eq(0..size) => value,
            [component] => self.extract(value, component.into()),
            _ if size == 1 => self.splat(ty, value),
            _ => {
                let picks = components.iter().map(|&index| Value::literal(index.into()));
                let args: SmallVec<[Value; 6]> = [value, value].into_iter().chain(picks).collect();
                self.emit(Op::Shuffle, ty, &args)
            }
        }
    }

    /// The first `count` components of a scalar or vector.
    pub fn truncate(&mut self, value: Value, count: u8) -> Value {
        self.swizzle(value, &[0, 1, 2, 3][..count.into()])
    }

    pub fn variable(&mut self, ty: TypeId) -> Value {
        let pointer = self.module.types.pointer(StorageClass::Function, ty);
        self.emit(Op::Variable, pointer, &[])
    }

    /// The storage class and the type that `pointer` points to.
    ///
    /// # Panics
    /// If it isn't a pointer.
    pub fn pointee(&self, pointer: Value) -> (StorageClass, TypeId) {
        match self.module.types[self.type_of(pointer)] {
            Type::Pointer(class, pointee) => (class, pointee),
            ref other => panic!("{other:?} is not a pointer"),
        }
    }

    pub fn load(&mut self, pointer: Value) -> Value {
        self.emit(Op::Load, self.pointee(pointer).1, &[pointer])
    }

    pub fn store(&mut self, pointer: Value, value: Value) {
        self.effect(Op::Store, &[pointer, value]);
    }

    /// A pointer to a part of what `base` points to.
    pub fn access(&mut self, base: Value, indices: &[Value]) -> Value {
        if indices.is_empty() {
            return base;
        }
        let (class, mut ty) = self.pointee(base);
        for &index in indices {
            let member = self.module.index_value(index).unwrap_or(0);
            ty = self.module.types.part(ty, member).unwrap_or(ty);
        }
        let pointer = self.module.types.pointer(class, ty);
        let args: SmallVec<[Value; 8]> =
            std::iter::once(base).chain(indices.iter().copied()).collect();
        self.emit(Op::AccessChain, pointer, &args)
    }
}

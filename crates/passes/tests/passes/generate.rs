//! Writes random, well-defined programs in the style of a front end.

use wavec_ir::spirv::StorageClass;
use wavec_ir::{
    Builder, Combine, Flags, Function, FunctionId, Inlining, Module, Op, Scalar, Scan, TypeId,
    Value, WaveOp,
};
use wavec_source::Id;

const SKELETON: &str = r#"
    struct #Inner { a: u32 b: [u32; 3u] }
    struct #Outer { v: u32x3 inner: #Inner grid: [[u32; 2u]; 2u] }
    struct #Material { tint: u32 albedo: image(f32, Dim2D) }
    struct #Out storage { value: u32 offset 0 }
    global @lane: Input u32 !BuiltIn(29)
    global @out: StorageBuffer #Out !DescriptorSet(0) !Binding(0)
    global @images: UniformConstant [image(f32, Dim2D); 4u] !DescriptorSet(0) !Binding(1)
    global @material: Private #Material
    global @state: Private #Outer
    entry Compute "main" @main size(4u, 1u, 1u)
    fn @main() {
    }
"#;

pub(crate) fn generate(seed: u64) -> Module {
    let mut module: Module = SKELETON.parse().unwrap();
    let mut random = fastrand::Rng::with_seed(seed);
    let globals: Vec<Value> = module.globals.ids().map(Value::from).collect();
    let pointees = module.globals.values().map(|it| module.types.pointee(it.ty).unwrap().1);
    let [.., material, outer] = pointees.collect::<Vec<_>>()[..] else { unreachable!() };
    let inner = module.types.part(outer, 1).unwrap();
    let list = module.types.part(inner, 1).unwrap();
    let vectors = [2, 3, 4].map(|size| TypeId::vector(Scalar::U32, size));
    let mut types = [[TypeId::U32; 3], vectors, [outer, inner, list]].concat();
    let mut statics = vec![globals[4]];
    if random.bool() {
        types.extend([material, module.types.part(material, 1).unwrap()]);
        statics.push(globals[3]);
    }

    let mut callees = Vec::new();
    for remaining in (0..=random.usize(..4)).rev() {
        let is_entry = remaining == 0;
        let result = if is_entry || random.u8(..4) == 0 {
            TypeId::VOID
        } else {
            types[random.usize(..types.len())]
        };
        let mut function = Function::new(None, result);
        if random.u8(..8) == 0 {
            function.inlining = Inlining::Never;
        }
        let mut writer = Writer {
            builder: Builder::new(&mut module, function),
            budget: random.u32(5..40),
            random: &mut random,
            globals: &globals,
            types: &types,
            callees: &callees,
            variables: statics.clone(),
            numbers: Vec::new(),
            targets: Vec::new(),
        };
        if is_entry {
            writer.entry();
        } else {
            writer.callee();
        }
        let function = writer.builder.finish();
        if is_entry {
            module.functions[FunctionId::from_index(0)] = function;
        } else {
            callees.push(module.functions.push(function));
        }
    }
    module
}

struct Writer<'a, 'm> {
    builder: Builder<'m>,
    random: &'a mut fastrand::Rng,
    /// How many more statements may nest others.
    budget: u32,
    globals: &'a [Value],
    types: &'a [TypeId],
    callees: &'a [FunctionId],
    /// The visible pointers, and the visible values of type `u32`.
    variables: Vec<Value>,
    numbers: Vec<Value>,
    /// The possible jumps, each with the number of values that it passes.
    targets: Vec<(Op, Value, usize)>,
}

impl Writer<'_, '_> {
    fn one_in(&mut self, count: u8) -> bool {
        self.random.u8(..count) == 0
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn entry(&mut self) {
        for global in self.variables.clone() {
            let first = self.constant(self.builder.pointee(global).1);
            self.builder.store(global, first);
        }
        for _ in 0..3 {
            self.declare();
        }
        self.statements(8);
        for variable in self.variables.clone() {
            let whole = self.builder.load(variable);
            let value = self.number_in(whole);
            self.output(value);
        }
    }

    fn callee(&mut self) {
        for _ in 0..self.random.u8(..4) {
            if self.one_in(2) {
                self.numbers.push(self.builder.param(TypeId::U32));
            } else {
                let ty = self.pick(self.types);
                let pointer = self.builder.module.types.pointer(StorageClass::Function, ty);
                self.variables.push(self.builder.param(pointer));
            }
        }
        self.statements(4);
        self.leave();
    }

    fn output(&mut self, value: Value) {
        let member = self.builder.u32(0);
        let pointer = self.builder.access(self.globals[1], &[member]);
        self.builder.store(pointer, value);
    }

    fn declare(&mut self) {
        let ty = self.pick(self.types);
        let value = if self.one_in(3) { self.constant(ty) } else { self.value(ty, 2) };
        let variable = self.builder.variable(ty);
        self.builder.store(variable, value);
        self.variables.push(variable);
    }

    /// A pointer to some part of type `wanted`, if the way that is taken meets one.
    fn place(&mut self, mut pointer: Value, wanted: TypeId) -> Option<Value> {
        while self.builder.pointee(pointer).1 != wanted {
            let ty = self.builder.pointee(pointer).1;
            let count = self.builder.module.part_count(ty)?;
            let is_struct = matches!(self.builder.module.types[ty], wavec_ir::Type::Struct(_));
            let index = if is_struct || !self.one_in(5) {
                self.builder.u32(self.random.u32(..count))
            } else {
                self.below(count)
            };
            pointer = self.builder.access(pointer, &[index]);
        }
        Some(pointer)
    }

    fn any_place(&mut self, wanted: TypeId) -> Option<Value> {
        let variable = self.pick(&self.variables.clone());
        self.place(variable, wanted)
    }

    fn number_in(&mut self, mut value: Value) -> Value {
        while let Some(count) = self.builder.module.part_count(self.builder.type_of(value)) {
            value = self.builder.extract(value, self.random.u32(..count));
        }
        match self.builder.type_of(value) {
            TypeId::U32 => value,
            _ => self.builder.emit(Op::ImageQueryLevels, TypeId::U32, &[value]),
        }
    }

    fn below(&mut self, limit: u32) -> Value {
        let number = if self.one_in(3) {
            self.builder.load(self.globals[0])
        } else {
            self.value(TypeId::U32, 1)
        };
        let args = [number, self.builder.u32(limit)];
        self.builder.apply(Op::Rem, &args)
    }

    fn constant(&mut self, ty: TypeId) -> Value {
        match self.builder.module.part_count(ty) {
            Some(_) => self.composite(ty, Self::constant),
            None if ty == TypeId::U32 => self.builder.u32(self.random.u32(..4)),
            None => {
                let index = self.constant(TypeId::U32);
                let image = self.builder.access(self.globals[2], &[index]);
                self.builder.load(image)
            }
        }
    }

    fn composite(&mut self, ty: TypeId, mut part: impl FnMut(&mut Self, TypeId) -> Value) -> Value {
        let indices = 0..self.builder.module.part_count(ty).unwrap();
        let parts: Vec<Value> = indices
            .map(|index| part(self, self.builder.module.types.part(ty, index).unwrap()))
            .collect();
        self.builder.construct(ty, &parts)
    }

    fn numbers(&mut self, count: usize) -> Vec<Value> {
        (0..count).map(|_| self.value(TypeId::U32, 1)).collect()
    }

    fn receive(&mut self, count: usize) {
        for _ in 0..count {
            self.numbers.push(self.builder.param(TypeId::U32));
        }
    }

    fn condition(&mut self) -> Value {
        let (left, right) = (self.below(3), self.below(3));
        let op = self.pick(&[Op::Eq, Op::Ne, Op::Lt, Op::Le, Op::Gt, Op::Ge]);
        let condition = self.builder.compare(op, left, right);
        match self.random.u8(..8) {
            0 => self.builder.apply(Op::Not, &[condition]),
            1 => {
                let (other, known) = (self.condition(), self.builder.bool(self.random.bool()));
                let [x, y] = self.pick(&[[other, known], [known, other], [condition, other]]);
                self.builder.select(condition, x, y)
            }
            _ => condition,
        }
    }

    fn value(&mut self, ty: TypeId, depth: u32) -> Value {
        let is_scalar = ty == TypeId::U32;
        let has_parts = self.builder.module.part_count(ty).is_some();
        let Some(depth) = depth.checked_sub(1) else {
            return match self.random.u8(..6) {
                0 if is_scalar => self.builder.load(self.globals[0]),
                1 | 2 if is_scalar && !self.numbers.is_empty() => self.pick(&self.numbers.clone()),
                3 => self.constant(ty),
                _ => match self.any_place(ty) {
                    Some(pointer) => self.builder.load(pointer),
                    None => self.constant(ty),
                },
            };
        };
        match (self.random.u8(..12), ty.shape()) {
            (0..=2, Some(_)) => {
                let op = self.pick(&[Op::Add, Op::Add, Op::Sub, Op::Mul, Op::Xor, Op::And, Op::Or]);
                let args = [self.value(ty, depth), self.value(ty, depth)];
                self.builder.apply(op, &args)
            }
            (3, Some((_, 1))) => {
                let lane = self.builder.load(self.globals[0]);
                self.builder.apply(Op::Wave(WaveOp::Combine(Combine::Add, Scan::Reduce)), &[lane])
            }
            (4, Some((_, 1))) => {
                let whole = self.pick(self.types);
                let whole = self.value(whole, depth);
                self.number_in(whole)
            }
            (3 | 4, Some((_, size))) => {
                let sizes = [self.random.u8(2..=4), self.random.u8(2..=4)];
                let mut args =
                    sizes.map(|it| self.value(TypeId::vector(Scalar::U32, it), depth)).to_vec();
                args.extend(
                    (0..size).map(|_| Value::literal(self.random.u8(..sizes[0] + sizes[1]).into())),
                );
                self.builder.emit(Op::Shuffle, ty, &args)
            }
            (5, Some((_, size @ 3..))) => {
                let rest = TypeId::vector(Scalar::U32, size - 1);
                let mut parts = [self.value(TypeId::U32, depth), self.value(rest, depth)];
                self.random.shuffle(&mut parts);
                self.builder.construct(ty, &parts)
            }
            (6, _) if has_parts => self.composite(ty, |this, part| this.value(part, depth)),
            (7, _) if has_parts => {
                let index = self.random.u32(..self.builder.module.part_count(ty).unwrap());
                let part = self.value(self.builder.module.types.part(ty, index).unwrap(), depth);
                let args = [part, self.value(ty, depth), Value::literal(index)];
                self.builder.emit(Op::Insert, ty, &args)
            }
            (8, _) if depth > 0 => {
                let (condition, x, y) =
                    (self.condition(), self.value(ty, depth), self.value(ty, 0));
                self.builder.select(condition, x, y)
            }
            _ => self.value(ty, 0),
        }
    }

    fn statements(&mut self, most: u8) {
        for _ in 0..self.random.u8(most / 4..=most) {
            self.statement();
        }
    }

    /// Statements whose declarations end with them, then what `last` writes.
    fn block(&mut self, last: impl FnOnce(&mut Self)) {
        let visible = (self.variables.len(), self.numbers.len());
        self.statements(3);
        match self.random.u8(..8) {
            0 => self.leave(),
            1 | 2 if !self.targets.is_empty() => {
                let target = self.pick(&self.targets.clone());
                self.jump(target);
            }
            _ => last(self),
        }
        self.variables.truncate(visible.0);
        self.numbers.truncate(visible.1);
    }

    fn jump(&mut self, (op, target, count): (Op, Value, usize)) {
        let values = self.numbers(count);
        self.builder.jump(op, target, &values);
    }

    fn leave(&mut self) {
        let ty = self.builder.function.result;
        let result = Vec::from_iter((ty != TypeId::VOID).then(|| self.value(ty, 1)));
        self.builder.effect(Op::Return, &result);
    }

    fn statement(&mut self) {
        let choice = self.random.u8(..if self.budget == 0 { 10 } else { 17 });
        self.budget = self.budget.saturating_sub(1);
        match choice {
            0 => self.declare(),
            1..=4 => self.assign(),
            5 | 6 => {
                let value = self.value(TypeId::U32, 2);
                self.output(value);
            }
            7..=9 => self.call(),
            _ => {
                let (count, outer) = (self.random.usize(..3), self.targets.len());
                match choice {
                    10..=12 => self.branch(count),
                    13 | 14 => self.repetition(count),
                    15 => self.switch(count),
                    _ => {
                        let exit = self.open(Op::Scope, &[], Flags::empty(), count);
                        self.block(|this| this.jump(exit));
                    }
                }
                self.builder.close();
                self.targets.truncate(outer);
                self.receive(count);
                if count > 0 && self.one_in(2) {
                    self.output(self.numbers[self.numbers.len() - 1]);
                }
            }
        }
    }

    fn assign(&mut self) {
        let ty = self.pick(self.types);
        if let Some(pointer) = self.any_place(ty) {
            let value = self.value(ty, 2);
            self.builder.store(pointer, value);
        }
    }

    fn call(&mut self) {
        if self.callees.is_empty() {
            return self.assign();
        }
        let id = self.pick(self.callees);
        let callee = &self.builder.module.functions[id];
        let (result, params): (_, Vec<TypeId>) =
            (callee.result, callee.params_from(0).map(|it| it.1.ty).collect());
        let mut args = vec![id.into()];
        for param in params {
            let Some((_, ty)) = self.builder.module.types.pointee(param) else {
                args.push(self.value(param, 1));
                continue;
            };
            let existing = self.any_place(ty).filter(|&it| self.builder.type_of(it) == param);
            args.push(existing.unwrap_or_else(|| {
                let (value, temporary) = (self.value(ty, 1), self.builder.variable(ty));
                self.builder.store(temporary, value);
                self.variables.push(temporary);
                temporary
            }));
        }
        let value = self.builder.emit(Op::Call, result, &args);
        if result != TypeId::VOID {
            let variable = self.builder.variable(result);
            self.builder.store(variable, value);
            self.variables.push(variable);
        }
    }

    fn open(&mut self, op: Op, args: &[Value], hints: Flags, count: usize) -> (Op, Value, usize) {
        let exit = (Op::Exit, self.builder.open(op, args, hints), count);
        self.targets.push(exit);
        exit
    }

    fn branch(&mut self, count: usize) {
        let condition = self.condition();
        let exit = self.open(Op::If, &[condition], Flags::empty(), count);
        if self.one_in(3) {
            self.jump(exit);
            self.builder.next_region(Op::Else, &[]);
            return self.jump(exit);
        }
        if !self.one_in(4) {
            self.targets.pop();
        }
        if self.one_in(4) {
            self.leave()
        } else {
            self.block(|this| this.jump(exit))
        }
        self.builder.next_region(Op::Else, &[]);
        if self.one_in(2) { self.jump(exit) } else { self.block(|this| this.jump(exit)) }
    }

    fn switch(&mut self, count: usize) {
        let (selector, cases) = (self.below(4), self.random.u32(1..=4));
        let (default, entering) = (self.random.u32(..cases), self.numbers(count));
        let exit = self.open(Op::Switch, &[selector], Flags::empty(), count);
        for case in 0..cases {
            let args = [&[Value::literal(1), self.builder.u32(case)], &entering[..]].concat();
            self.builder.next_region(if case == default { Op::Default } else { Op::Case }, &args);
            let visible = self.numbers.len();
            self.receive(count);
            self.block(|this| {
                if case + 1 == cases || this.one_in(2) {
                    return this.jump(exit);
                }
                let values = this.numbers(count);
                this.builder.effect(Op::Fallthrough, &values);
            });
            self.numbers.truncate(visible);
        }
    }

    fn repetition(&mut self, count: usize) {
        let limit =
            if self.one_in(3) { self.below(4) } else { self.builder.u32(self.random.u32(..4)) };
        let (counter, zero, one) =
            (self.builder.variable(TypeId::U32), self.builder.u32(0), self.builder.u32(1));
        self.builder.store(counter, zero);
        let (first, tests_last) = (self.numbers(count), self.one_in(3));
        let hints = self.pick(&[Flags::FLATTEN, Flags::empty()]);
        let visible = (self.variables.len(), self.numbers.len());
        let exit = self.open(Op::Loop, &first, hints, count);
        let onward = (Op::Continue, exit.1, self.random.usize(..2));
        self.targets.push(onward);
        self.receive(count);
        let index = self.builder.load(counter);
        if !tests_last {
            let (goes_on, results) =
                (self.builder.compare(Op::Lt, index, limit), self.numbers(count));
            self.builder.exit_unless(goes_on, exit.1, &results);
        }
        self.numbers.push(index);
        self.block(|this| this.jump(onward));
        self.numbers.pop();
        self.builder.next_region(Op::Continuing, &[]);
        self.receive(onward.2);
        if self.one_in(3) {
            self.call();
        }
        let index = self.builder.load(counter);
        let index = self.builder.apply(Op::Add, &[index, one]);
        self.builder.store(counter, index);
        let next = self.numbers(count);
        if tests_last {
            let goes_on = self.builder.compare(Op::Lt, index, limit);
            let args = [vec![goes_on], next, self.numbers(count)].concat();
            self.builder.repeat_if(&args);
        } else {
            self.builder.effect(Op::Repeat, &next);
        }
        self.variables.truncate(visible.0);
        self.numbers.truncate(visible.1);
    }
}

//! Runs a module on four lanes that rejoin at the end of every construct, iteration and call.

use wavec_ir::{ConstId, ConstantKind, Function, InstId, Module, Op, Value, ValueKind};
use wavec_source::Id;

const LANES: usize = 4;
const ALL: Mask = (1 << LANES) - 1;

type Mask = u32;

#[derive(Clone, Debug)]
enum Data {
    Nothing,
    Constant(ConstId),
    /// A cell and the path to a part of it.
    Pointer(usize, Vec<Value>),
}

/// What each lane stores to the module's second global, in order. The first is the lane's input.
/// The third holds images, each of which has its index as its number of levels.
pub(crate) fn interpret(module: &mut Module, inputs: [u32; LANES]) -> [Vec<ConstId>; LANES] {
    let cells = inputs.map(|input| {
        let mut cells = Vec::new();
        for id in module.globals.ids() {
            let global = &module.globals[id];
            let (initializer, ty) =
                (global.initializer, module.types.pointee(global.ty).unwrap().1);
            cells.push(initializer.unwrap_or_else(|| module.constant(ty, ConstantKind::Undefined)));
        }
        cells[0] = module.u32_constant(input);
        let list = module[cells[2]].ty;
        let image = module.types.part(list, 0).unwrap();
        let images =
            (0..4).map(|index| module.constant(image, ConstantKind::Scalar(index))).collect();
        cells[2] = module.constant(list, ConstantKind::Composite(images));
        cells
    });
    let functions: Vec<Function> = module.functions.values().cloned().collect();
    let entry = module.entry_points[0].function;
    let mut wave = Wave { module, functions: &functions, cells, outputs: Default::default() };
    wave.call(&functions[entry.index()], ALL, Default::default());
    wave.outputs
}

struct Wave<'a> {
    module: &'a mut Module,
    functions: &'a [Function],
    cells: [Vec<ConstId>; LANES],
    outputs: [Vec<ConstId>; LANES],
}

struct Call<'a> {
    function: &'a Function,
    values: [Vec<Data>; LANES],
    /// The values of each lane's latest jump.
    passed: [Vec<Data>; LANES],
    /// The lanes that wait at the end of each construct, and at its next region or iteration.
    exited: Vec<Mask>,
    onward: Vec<Mask>,
}

impl Call<'_> {
    fn op(&self, at: usize) -> Op {
        self.function.insts[InstId::from_index(at)].op
    }

    fn args(&self, at: usize, lane: usize) -> Vec<Data> {
        let data = |value: &Value| match value.kind() {
            ValueKind::Inst(id) => self.values[lane][id.index()].clone(),
            ValueKind::Constant(id) => Data::Constant(id),
            ValueKind::Global(id) => Data::Pointer(id.index(), Vec::new()),
            _ => Data::Nothing,
        };
        self.raw_args(at).iter().map(data).collect()
    }

    fn raw_args(&self, at: usize) -> &[Value] {
        self.function.args(&self.function.insts[InstId::from_index(at)])
    }

    fn pass(&mut self, at: usize, mask: Mask, skipped: usize) {
        for lane in lanes(mask) {
            self.passed[lane] = self.args(at, lane).split_off(skipped);
        }
    }
}

fn lanes(mask: Mask) -> impl Iterator<Item = usize> {
    (0..LANES).filter(move |lane| mask & 1 << lane != 0)
}

impl<'a> Wave<'a> {
    fn call(
        &mut self,
        function: &'a Function,
        mask: Mask,
        args: [Vec<Data>; LANES],
    ) -> [Vec<Data>; LANES] {
        let count = function.insts.len();
        let values = std::array::from_fn(|_| vec![Data::Nothing; count]);
        let (exited, onward) = (vec![0; count], vec![0; count]);
        let mut call = Call { function, values, passed: args, exited, onward };
        self.region(&mut call, 0, 0, mask);
        call.passed
    }

    fn number(&self, data: &Data) -> u32 {
        let Data::Constant(id) = *data else { panic!("{data:?} is no number") };
        self.module.number(id).expect("an undefined value is used").bits() as u32
    }

    fn lanes_where(
        &self,
        call: &Call<'_>,
        at: usize,
        mask: Mask,
        test: impl Fn(u32) -> bool,
    ) -> Mask {
        let passes = |&lane: &usize| test(self.number(&call.args(at, lane)[0]));
        lanes(mask).filter(passes).map(|lane| 1 << lane).sum()
    }

    /// Runs a region of the construct at `owner`, and gives the position of the marker after it.
    fn region(
        &mut self,
        call: &mut Call<'a>,
        owner: usize,
        mut at: usize,
        mut mask: Mask,
    ) -> usize {
        loop {
            match call.op(at) {
                op if op.opens_construct() => {
                    let opener = at;
                    at = self.construct(call, opener, mask);
                    mask = std::mem::take(&mut call.exited[opener]);
                }
                op if op.is_terminator() => {
                    self.terminator(call, owner, at, mask);
                    return at + 1;
                }
                Op::Call if mask != 0 => {
                    let callee = call.raw_args(at)[0].as_function().unwrap();
                    call.pass(at, mask, 1);
                    let results =
                        self.call(&self.functions[callee.index()], mask, call.passed.clone());
                    for lane in lanes(mask) {
                        call.values[lane][at] =
                            results[lane].first().cloned().unwrap_or(Data::Nothing);
                    }
                }
                _ => {
                    for lane in lanes(mask) {
                        call.values[lane][at] = self.instruction(call, at, mask, lane);
                    }
                }
            }
            at += 1;
        }
    }

    fn terminator(&mut self, call: &mut Call<'a>, owner: usize, at: usize, mask: Mask) {
        let op = call.op(at);
        call.pass(at, mask, usize::from(matches!(op, Op::Exit | Op::Continue | Op::RepeatIf)));
        let target = call.raw_args(at).first().and_then(|it| it.as_inst()).map_or(0, Id::index);
        match op {
            Op::Exit => call.exited[target] |= mask,
            Op::Continue => call.onward[target] |= mask,
            Op::Fallthrough | Op::Repeat => call.onward[owner] |= mask,
            Op::RepeatIf => {
                let repeating = self.lanes_where(call, at, mask, |condition| condition != 0);
                call.pass(at, mask & !repeating, 1 + call.function.params_from(owner + 1).count());
                call.onward[owner] |= repeating;
                call.exited[owner] |= mask & !repeating;
            }
            Op::Return => {}
            _ => assert_eq!(mask, 0, "{op:?} is reached"),
        }
    }

    /// Gives the position of the construct's `End`.
    fn construct(&mut self, call: &mut Call<'a>, opener: usize, mut mask: Mask) -> usize {
        match call.op(opener) {
            Op::If => {
                let taken = self.lanes_where(call, opener, mask, |condition| condition != 0);
                let second = self.region(call, opener, opener + 1, taken);
                self.region(call, opener, second + 1, mask & !taken)
            }
            Op::Loop => {
                call.pass(opener, mask, 0);
                for _ in 0..100 {
                    let continuing = self.region(call, opener, opener + 1, mask);
                    let continued = std::mem::take(&mut call.onward[opener]);
                    let end = self.region(call, opener, continuing + 1, continued);
                    mask = std::mem::take(&mut call.onward[opener]);
                    if mask == 0 {
                        return end;
                    }
                }
                panic!("a loop doesn't end");
            }
            Op::Switch => self.switch(call, opener, mask),
            _ => self.region(call, opener, opener + 1, mask),
        }
    }

    fn switch(&mut self, call: &mut Call<'a>, opener: usize, mask: Mask) -> usize {
        let (mut cases, mut at) = (Vec::new(), opener + 1);
        while call.op(at) != Op::End {
            let args = call.raw_args(at);
            let count = self.module.index_value(args[0]).unwrap() as usize;
            let is_label = |selector| {
                args[1..=count].iter().any(|&it| self.module.index_value(it) == Some(selector))
            };
            cases.push((at, count, self.lanes_where(call, opener, mask, is_label)));
            at = self.region(call, opener, at + 1, 0);
        }
        let unmatched = cases.iter().fold(mask, |rest, case| rest & !case.2);
        for (marker, count, matched) in cases {
            let entering = matched | if call.op(marker) == Op::Default { unmatched } else { 0 };
            call.pass(marker, entering, 1 + count);
            let falling = std::mem::take(&mut call.onward[opener]);
            self.region(call, opener, marker + 1, entering | falling);
        }
        at
    }

    fn fold(&mut self, op: Op, ty: wavec_ir::TypeId, args: &[Value]) -> ConstId {
        let known = self.module.fold(op, ty, args);
        known.unwrap_or_else(|| self.module.constant(ty, ConstantKind::Undefined))
    }

    fn instruction(&mut self, call: &mut Call<'a>, at: usize, mask: Mask, lane: usize) -> Data {
        let inst = call.function.insts[InstId::from_index(at)];
        let args = call.args(at, lane);
        let value = |(data, &raw): (&Data, &Value)| match *data {
            Data::Constant(id) => id.into(),
            _ => raw,
        };
        let values: Vec<Value> = args.iter().zip(call.raw_args(at)).map(value).collect();
        Data::Constant(match (inst.op, args.first()) {
            (Op::Param, _) => return call.passed[lane].remove(0),
            (Op::Variable, _) => {
                let ty = self.module.types.pointee(inst.ty).unwrap().1;
                self.cells[lane].push(self.module.constant(ty, ConstantKind::Undefined));
                return Data::Pointer(self.cells[lane].len() - 1, Vec::new());
            }
            (Op::AccessChain, Some(Data::Pointer(cell, path))) => {
                return Data::Pointer(*cell, [path, &values[1..]].concat());
            }
            (Op::Load, Some(Data::Pointer(cell, path))) => {
                let whole = [self.cells[lane][*cell].into()];
                self.fold(Op::Extract, inst.ty, &[&whole, &path[..]].concat())
            }
            (Op::Store, Some(&Data::Pointer(cell, ref path))) => {
                let whole = self.cells[lane][cell];
                let args = [&[values[1], whole.into()], &path[..]].concat();
                self.cells[lane][cell] = self.fold(Op::Insert, self.module[whole].ty, &args);
                if cell == 1 {
                    self.outputs[lane].push(self.cells[lane][cell]);
                }
                return Data::Nothing;
            }
            (Op::ImageQueryLevels, Some(&Data::Constant(image))) => {
                self.module.constant(inst.ty, self.module[image].kind.clone())
            }
            (Op::Wave(_), _) => {
                let share = |lane| self.number(&call.args(at, lane)[0]);
                let sum = lanes(mask).map(share).fold(0, u32::wrapping_add);
                self.module.u32_constant(sum)
            }
            (op, _) => self.fold(op, inst.ty, &values),
        })
    }
}

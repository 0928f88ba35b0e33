//! Rewrites variables and the accesses to them, as [`places`](super::places) has decided.

use wavec_ir::spirv::StorageClass;
use wavec_ir::{Flags, Inst, Op, TypeId, Value};
use wavec_source::with_stack;

use super::Rewriter;
use super::places::{NodeId, Source};
use crate::body::{Args, Body, NO_VALUE, mapped, position};
use crate::facts::is_aggregate;

/// What an input pointer has become.
#[derive(Clone, Copy)]
pub(super) enum Pointer {
    /// A pointer in the output.
    Plain,
    /// A node that is split or promoted.
    Node(NodeId),
    /// One component of a promoted vector.
    Component(NodeId),
    /// A variable that other memory stands in for, so that stores to it are dropped.
    Replaced(NodeId),
}

impl Rewriter<'_> {
    pub(super) fn declare(&mut self) -> Value {
        let places = self.places;
        let Some(root) = places.root_at(self.at) else { return NO_VALUE };
        self.pointers[self.at] = Pointer::Replaced(root);
        match places.variable(root).source {
            Source::Own => {}
            Source::CopyOf(..) => return NO_VALUE,
            Source::Table(contents) => {
                return self.output.facts.table(self.output.module, contents).into();
            }
        }
        // The slot of a leaf that stays in memory holds its address.
        places.for_each_leaf(root, &mut |leaf| {
            let mut value = NO_VALUE;
            if places.node(leaf).in_memory {
                let types = &mut self.output.module.types;
                let ty = types.pointer(StorageClass::Function, places.node(leaf).ty);
                value = self.output.push(Op::Variable, ty, &[]);
            }
            self.slots.set(leaf, value);
        });
        let in_memory = places.node(root).in_memory;
        self.pointers[self.at] = if in_memory { Pointer::Plain } else { Pointer::Node(root) };
        self.slots.get(root)
    }

    fn pointer_of(&self, inst: &Inst) -> Pointer {
        position(self.input.args(inst)[0]).map_or(Pointer::Plain, |at| self.pointers[at])
    }

    pub(super) fn access(&mut self, inst: &Inst, args: &mut [Value]) -> Value {
        let mut pointer = self.pointer_of(inst);
        let mut used = 0;
        while let Pointer::Node(node) = pointer {
            let Some(&index) = args.get(used + 1) else { break };
            used += 1;
            let number = self.output.module.index_value(index);
            let Some(child) = number.and_then(|it| self.places.children(node).nth(it as usize))
            else {
                self.pointers[self.at] = Pointer::Component(node);
                return index;
            };
            args[used] = self.slots.get(child);
            let in_memory = self.places.node(child).in_memory;
            pointer = if in_memory { Pointer::Plain } else { Pointer::Node(child) };
        }
        self.pointers[self.at] = pointer;
        if let Pointer::Node(_) | Pointer::Component(_) = pointer {
            return args[0];
        }
        let (args, old_args) = (&args[used..], &self.input.args(inst)[used..]);
        let is_fixed = |(old, new): (&Value, &Value)| old != new && new.as_constant().is_some();
        self.opened_work |= old_args.iter().zip(args).any(is_fixed) && self.is_local(args[0]);
        self.output.access(args[0], &args[1..], inst.ty)
    }

    fn is_local(&self, pointer: Value) -> bool {
        let output = &self.output.function;
        output.made_by(Op::Variable, output.root(pointer)).is_some()
    }

    pub(super) fn load(&mut self, inst: &Inst, args: &[Value]) -> Value {
        match self.pointer_of(inst) {
            Pointer::Plain => self.output.load(inst.ty, args),
            Pointer::Replaced(_) => {
                // Where the value is stored again, it is now a copy of read-only memory too.
                self.opened_work |= is_aggregate(self.output.module, inst.ty);
                let stored = self.output.pointee(args[0]).1;
                let value = self.output.load(stored, args);
                self.change_layout(value, inst.ty)
            }
            Pointer::Node(node) => self.read_marked(node),
            Pointer::Component(node) => {
                self.output.flags |= self.places.variable(node).flags & Flags::NON_UNIFORM;
                let vector = self.read(node);
                self.output.value(Op::VectorExtractDynamic, inst.ty, &[vector, args[0]])
            }
        }
    }

    /// A node's value, which is non-uniform if its variable or the current instruction says so.
    #[inline]
    pub(super) fn read_marked(&mut self, node: NodeId) -> Value {
        self.output.flags |= self.places.variable(node).flags & Flags::NON_UNIFORM;
        let value = self.read(node);
        self.output.keep_non_uniform(value)
    }

    pub(super) fn store(&mut self, inst: &Inst, args: &[Value]) -> Value {
        match self.pointer_of(inst) {
            Pointer::Plain => {
                let became_fixed =
                    args[1] != self.input.args(inst)[1] && args[1].as_constant().is_some();
                self.opened_work |= became_fixed && self.is_local(args[0]);
                if !self.output.is_undefined(args[1]) || !self.is_local(args[0]) {
                    self.output.push(Op::Store, TypeId::VOID, args);
                }
            }
            Pointer::Replaced(root) => {
                if let Source::CopyOf(pointer, path) = &self.places.variable(root).source
                    && let Some(variable) = position(self.input.args(inst)[0])
                {
                    self.map[variable] = self.output.access_part(mapped(&self.map, *pointer), path);
                }
            }
            Pointer::Node(node) => self.write(node, args[1]),
            Pointer::Component(node) if self.places.last_read(node) > self.at => {
                let (ty, vector) = (self.places.node(node).ty, self.read(node));
                self.output.flags |= self.places.variable(node).flags & Flags::RELAXED;
                let vector =
                    self.output.value(Op::VectorInsertDynamic, ty, &[vector, args[1], args[0]]);
                self.slots.set(node, vector);
            }
            Pointer::Component(_) => {}
        }
        NO_VALUE
    }

    #[inline]
    pub(super) fn read(&mut self, id: NodeId) -> Value {
        let (node, children) = (self.places.node(id), self.places.children(id));
        if !children.is_empty() {
            return self.read_parts(id);
        }
        match self.slots.get(id) {
            address if node.in_memory => self.output.push(Op::Load, node.ty, &[address]),
            NO_VALUE => self.output.undefined(node.ty),
            value => value,
        }
    }

    fn read_parts(&mut self, id: NodeId) -> Value {
        let parts: Args = with_stack(|| self.places.children(id).map(|it| self.read(it)).collect());
        self.output.value(Op::Construct, self.places.node(id).ty, &parts)
    }

    #[inline]
    pub(super) fn write(&mut self, id: NodeId, value: Value) {
        let is_undefined = self.output.is_undefined(value);
        if self.places.node(id).in_memory {
            if !is_undefined {
                self.output.push(Op::Store, TypeId::VOID, &[self.slots.get(id), value]);
                self.opened_work = true;
            }
        } else if self.places.children(id).is_empty() {
            self.slots.set(id, if is_undefined { NO_VALUE } else { value });
        } else {
            with_stack(|| self.write_parts(id, value));
        }
    }

    fn write_parts(&mut self, id: NodeId, value: Value) {
        for (child, index) in self.places.children(id).zip(0..) {
            let ty = self.places.node(child).ty;
            let part = self.output.value(Op::Extract, ty, &[value, Value::literal(index)]);
            self.write(child, part);
        }
    }

    /// The same contents in a type that differs only in layout.
    fn change_layout(&mut self, value: Value, ty: TypeId) -> Value {
        let from = self.output.type_of(value);
        let Some(count) = self.output.module.part_count(ty).filter(|_| from != ty) else {
            return value;
        };
        let mut parts = Args::new();
        for index in 0..count {
            let types = &self.output.module.types;
            let Some((from, to)) = types.part(from, index).zip(types.part(ty, index)) else {
                break;
            };
            let part = self.output.value(Op::Extract, from, &[value, Value::literal(index)]);
            parts.push(with_stack(|| self.change_layout(part, to)));
        }
        self.output.value(Op::Construct, ty, &parts)
    }
}

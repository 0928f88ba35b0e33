//! Decides how each variable is split, and which of its parts can become values.
//!
//! A variable is a tree that grows where constant indices reach into it. A node that is indexed
//! dynamically, or whose address is used, stays in memory as a variable of its own. The `Param`s
//! of constructs count as variables too, which jumps write.

use std::ops::Range;

use smallvec::SmallVec;
use wavec_ir::spirv::StorageClass;
use wavec_ir::{ConstId, ConstantKind, Effects, Flags, Function, Module, Op, Type, TypeId, Value};
use wavec_source::with_stack;

use crate::body::{Body, position, value_at};
use crate::facts::{Facts, is_aggregate};
use crate::flow::Flow;

/// A longer array stays in memory, as each copy of a split one costs its length.
const MAX_SPLIT_LENGTH: u32 = 256;
const MAX_SPLIT_RESOURCES: u32 = 4096;
const NONE: u32 = u32::MAX;

pub(super) type NodeId = u32;
pub(super) type Path = SmallVec<[Value; 4]>;

pub(super) struct Node {
    pub(super) ty: TypeId,
    pub(super) in_memory: bool,
    parent: NodeId,
    variable: u32,
    children: Range<NodeId>,
    /// The constant that is stored to exactly this node.
    constant: Option<ConstId>,
}

impl Node {
    fn new(ty: TypeId, parent: NodeId, variable: u32) -> Node {
        Node { ty, in_memory: false, parent, variable, children: 0..0, constant: None }
    }
}

pub(super) struct Variable {
    root: NodeId,
    declared: u32,
    /// No read comes after this position, even by way of a loop.
    last_read: u32,
    pub(super) flags: Flags,
    pub(super) source: Source,
    /// Whether all its stores write constants that agree, and its address isn't used.
    holds_constants: bool,
    /// Its only store, if that is whole and all other uses follow in the store's region, which
    /// ends at the second position.
    only_store: Option<(u32, u32)>,
    is_used: bool,
}

/// Memory that holds what a dynamically indexed variable would, so that it needs no stores.
#[derive(Clone)]
pub(super) enum Source {
    Own,
    Table(ConstId),
    /// A part of the read-only memory behind an input pointer.
    CopyOf(Value, Path),
}

#[derive(Clone, Copy)]
struct Place {
    node: NodeId,
    /// False if it is some part of the node.
    exact: bool,
}

pub(super) struct Places {
    nodes: Vec<Node>,
    variables: Vec<Variable>,
    /// What each input instruction points to or, for a `Param`, is.
    places: Vec<Place>,
    /// The position and node of each store, in order.
    stores: Vec<(u32, NodeId)>,
    /// Whether an address is only passed on, so that the next round may see where it ends up.
    pub(super) moves_addresses: bool,
}

impl Places {
    pub(super) fn find(
        module: &mut Module,
        facts: &Facts,
        function: &Function,
        flow: &Flow,
    ) -> Places {
        let places = vec![Place { node: NONE, exact: false }; function.insts.len()];
        let mut this = Places {
            nodes: Vec::new(),
            variables: Vec::new(),
            places,
            stores: Vec::new(),
            moves_addresses: false,
        };
        this.scan(module, facts, function, flow);
        for index in 0..this.nodes.len() {
            let parent = this.nodes.get(this.nodes[index].parent as usize);
            this.nodes[index].in_memory |= parent.is_some_and(|parent| parent.in_memory);
        }
        for index in 0..this.variables.len() {
            this.variables[index].source = this.find_source(module, facts, function, index);
        }
        this
    }

    #[inline]
    pub(super) fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    pub(super) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The parts that a node is split into, if any.
    #[inline]
    pub(super) fn children(&self, id: NodeId) -> Range<NodeId> {
        let node = self.node(id);
        if node.in_memory { 0..0 } else { node.children.clone() }
    }

    pub(super) fn for_each_leaf(&self, id: NodeId, visit: &mut impl FnMut(NodeId)) {
        match self.children(id) {
            children if children.is_empty() => visit(id),
            children => with_stack(|| children.for_each(|it| self.for_each_leaf(it, visit))),
        }
    }

    #[inline]
    pub(super) fn variable(&self, node: NodeId) -> &Variable {
        &self.variables[self.node(node).variable as usize]
    }

    #[inline]
    pub(super) fn last_read(&self, node: NodeId) -> usize {
        self.variable(node).last_read as usize
    }

    /// The node of the `Variable`, or the `Param` of a construct, at this position.
    pub(super) fn root_at(&self, at: usize) -> Option<NodeId> {
        Some(self.places[at].node).filter(|&node| node != NONE)
    }

    /// Calls `visit` for each value that a loop changes and that outlives an iteration. It may be
    /// called more than once for one.
    pub(super) fn for_each_carried(
        &self,
        function: &Function,
        flow: &Flow,
        opener: usize,
        visit: &mut impl FnMut(NodeId),
    ) {
        let end = flow.end(opener);
        for param in (opener + 1..).take(function.params_from(opener + 1).count()) {
            let mut incoming = flow.incoming(function, param).filter(|&it| it != value_at(param));
            let first = incoming.next();
            if incoming.any(|other| Some(other) != first) {
                self.for_each_leaf(self.places[param].node, visit);
            }
        }
        let first = self.stores.partition_point(|&(at, _)| (at as usize) < opener);
        for &(_, node) in self.stores[first..].iter().take_while(|&&(at, _)| (at as usize) < end) {
            if self.last_read(node) >= end {
                self.for_each_leaf(node, visit);
            }
        }
    }

    fn scan(&mut self, module: &Module, facts: &Facts, function: &Function, flow: &Flow) {
        // The opener and end of each open loop, and the end of each open region.
        let mut loops: Vec<(u32, u32)> = Vec::new();
        let mut regions = vec![function.insts.len()];
        for (at, inst) in function.insts.values().enumerate() {
            let (args, region_end) = (function.args(inst), regions[regions.len() - 1]);
            let place = args.first().and_then(|&first| self.pointer(function, first));
            let is_plain = !inst.flags.contains(Flags::VOLATILE);
            let mut accessed = 1;
            match (inst.op, place) {
                (Op::Variable, _) => {
                    let ty = module.types.pointee(inst.ty).map_or(inst.ty, |(_, ty)| ty);
                    let root = self.declare(at, ty, inst.flags);
                    if let Type::Struct(_) = module.types[ty] {
                        self.split_resources(module, facts, root);
                    }
                }
                (Op::Param, _) => self.declare_param(module, facts, function, flow, at),
                (Op::AccessChain, Some(base)) => {
                    self.note_use(base.node, at);
                    self.places[at] = self.descend(module, facts, base, &args[1..]);
                }
                (Op::Load, Some(place)) if is_plain && args.len() == 1 => {
                    self.note_read(place.node, at, &loops);
                }
                (Op::Store, Some(place)) if is_plain && args.len() == 2 => {
                    self.note_store(place, args[1], at, region_end);
                }
                _ => accessed = 0,
            }
            if at == region_end {
                regions.pop();
                loops.pop_if(|&mut (_, end)| end as usize == at);
                regions.extend((inst.op != Op::End).then(|| flow.next_marker(at)));
            } else if inst.op.opens_construct() {
                regions.push(flow.next_marker(at));
                loops.extend((inst.op == Op::Loop).then(|| (at as u32, flow.end(at) as u32)));
            }
            for (index, &arg) in args.iter().enumerate().skip(accessed) {
                if let Some(place) = self.pointer(function, arg) {
                    self.note_read(place.node, at, &loops);
                    self.note_address_use(place.node, inst.op, index);
                }
            }
        }
    }

    fn declare_param(
        &mut self,
        module: &Module,
        facts: &Facts,
        function: &Function,
        flow: &Flow,
        at: usize,
    ) {
        let Some(marker) = flow.marker_of(at) else { return };
        let (param, marker_op) = (function.at(at), function.at(marker).op);
        let root = self.declare(at, param.ty, param.flags);
        // Splitting takes instructions, and a case has no place for them.
        if !matches!(marker_op, Op::Case | Op::Default) {
            self.split_resources(module, facts, root);
        }
        let last_read = if marker_op == Op::Loop { flow.end(marker) } else { at };
        self.variable_mut(root).last_read = last_read as u32;
    }

    fn note_address_use(&mut self, node: NodeId, op: Op, argument: usize) {
        self.nodes[node as usize].in_memory = true;
        self.moves_addresses |= match op {
            Op::Store => argument == 1,
            Op::Select | Op::Construct | Op::Insert | Op::Copy => true,
            _ => op.effects().intersects(Effects::STRUCTURE | Effects::TERMINATES),
        };
        let variable = self.variable_mut(node);
        (variable.holds_constants, variable.only_store) = (false, None);
    }

    fn variable_mut(&mut self, node: NodeId) -> &mut Variable {
        &mut self.variables[self.nodes[node as usize].variable as usize]
    }

    #[inline]
    fn pointer(&self, function: &Function, value: Value) -> Option<Place> {
        let at = position(value)?;
        Some(self.places[at]).filter(|place| place.node != NONE && function.at(at).op != Op::Param)
    }

    fn declare(&mut self, at: usize, ty: TypeId, flags: Flags) -> NodeId {
        let (root, variable) = (self.nodes.len() as NodeId, self.variables.len() as u32);
        self.nodes.push(Node::new(ty, NONE, variable));
        self.variables.push(Variable {
            root,
            declared: at as u32,
            last_read: 0,
            flags,
            source: Source::Own,
            holds_constants: true,
            only_store: None,
            is_used: false,
        });
        self.places[at] = Place { node: root, exact: true };
        root
    }

    /// The children of a node, made on first use. Empty if it can't be split.
    fn split(&mut self, module: &Module, facts: &Facts, id: NodeId) -> Range<NodeId> {
        let Node { ty, variable, ref children, .. } = *self.node(id);
        if children.is_empty() {
            let limit = match module.types[ty] {
                Type::Struct(_) => u32::MAX,
                _ if facts.holds_resource(module, ty) => MAX_SPLIT_RESOURCES,
                _ => MAX_SPLIT_LENGTH,
            };
            let count = module.part_count(ty).filter(|&count| count <= limit).unwrap_or(0);
            let first = self.nodes.len() as NodeId;
            for ty in (0..count).filter_map(|index| module.types.part(ty, index)) {
                self.nodes.push(Node::new(ty, id, variable));
            }
            self.nodes[id as usize].children = first..first + count;
        }
        self.node(id).children.clone()
    }

    /// Resources are resolved one by one, so none may share a `Param` with anything.
    fn split_resources(&mut self, module: &Module, facts: &Facts, id: NodeId) {
        let ty = self.node(id).ty;
        if facts.holds_resource(module, ty)
            && is_aggregate(module, ty)
            && facts.leaf_count(ty) <= MAX_SPLIT_RESOURCES
        {
            for child in self.split(module, facts, id) {
                with_stack(|| self.split_resources(module, facts, child));
            }
        }
    }

    fn descend(
        &mut self,
        module: &Module,
        facts: &Facts,
        mut place: Place,
        path: &[Value],
    ) -> Place {
        for &index in path {
            if !place.exact || self.node(place.node).ty.shape().is_some() {
                return Place { exact: false, ..place };
            }
            let child = module
                .index_value(index)
                .and_then(|index| self.split(module, facts, place.node).nth(index as usize));
            match child {
                Some(child) => place.node = child,
                None => {
                    self.nodes[place.node as usize].in_memory = true;
                    place.exact = false;
                }
            }
        }
        place
    }

    fn note_use(&mut self, node: NodeId, at: usize) {
        let variable = self.variable_mut(node);
        variable.is_used = true;
        variable.only_store.take_if(|&mut (_, region_end)| at as u32 > region_end);
    }

    fn note_read(&mut self, node: NodeId, at: usize, loops: &[(u32, u32)]) {
        self.note_use(node, at);
        let variable = self.variable_mut(node);
        let outermost = loops.get(loops.partition_point(|&(opener, _)| opener < variable.declared));
        variable.last_read = outermost.map_or(at as u32, |&(_, end)| end);
    }

    fn note_store(&mut self, place: Place, value: Value, at: usize, region_end: usize) {
        self.stores.push((at as u32, place.node));
        let constant = value.as_constant().filter(|_| place.exact);
        let earlier = std::mem::replace(&mut self.nodes[place.node as usize].constant, constant);
        let variable = self.variable_mut(place.node);
        variable.holds_constants &=
            constant.is_some() && earlier.is_none_or(|it| Some(it) == constant);
        let is_first = !std::mem::replace(&mut variable.is_used, true);
        variable.only_store = is_first.then_some((at as u32, region_end as u32));
    }

    fn find_source(
        &self,
        module: &mut Module,
        facts: &Facts,
        function: &Function,
        index: usize,
    ) -> Source {
        let variable = &self.variables[index];
        let root = self.node(variable.root);
        if !root.in_memory {
            return Source::Own;
        }
        if variable.holds_constants
            && !facts.holds_resource(module, root.ty)
            && let Some(contents) = self.constant_contents(module, variable.root)
        {
            let contents = contents.filter(|&id| module[id].kind != ConstantKind::Undefined);
            return contents.map_or(Source::Own, Source::Table);
        }
        let stored = variable.only_store.map(|(at, _)| function.args_at(at as usize)[1]);
        let copied = stored.and_then(|value| copied_from(module, function, value));
        let source = copied.and_then(|(whole, path)| {
            let &[pointer] = function.made_by(Op::Load, whole)? else { return None };
            // Vulkan wants uniform indices into push constants.
            let (class, _) = module.types.pointee(module.type_of(function, pointer))?;
            (class != StorageClass::PushConstant && facts.is_read_only(module, function, pointer))
                .then_some(Source::CopyOf(pointer, path))
        });
        source.unwrap_or(Source::Own)
    }

    /// What the stores put in a node: `None` if they overlap, `Some(None)` if there are none.
    fn constant_contents(&self, module: &mut Module, id: NodeId) -> Option<Option<ConstId>> {
        let node = self.node(id);
        let part = |child| with_stack(|| self.constant_contents(module, child));
        let parts: Vec<Option<ConstId>> = node.children.clone().map(part).collect::<Option<_>>()?;
        if parts.iter().all(Option::is_none) {
            return Some(node.constant);
        }
        let parts = parts.iter().zip(node.children.clone());
        let parts =
            parts.map(|(part, id)| part.unwrap_or_else(|| module.zero_constant(self.node(id).ty)));
        let kind = ConstantKind::Composite(parts.collect());
        node.constant.is_none().then(|| Some(module.constant(node.ty, kind)))
    }
}

/// The value, and the part of it, that `value` is a copy of, maybe in another layout.
fn copied_from(module: &Module, function: &Function, value: Value) -> Option<(Value, Path)> {
    let (inst, args) = function.definition(value)?;
    match inst.op {
        Op::Extract => Some((args[0], Path::from_slice(&args[1..]))),
        Op::CopyLogical => with_stack(|| copied_from(module, function, args[0])),
        Op::Construct if is_aggregate(module, inst.ty) => {
            let mut common = None;
            for (&part, index) in args.iter().zip(0..) {
                let (whole, mut path) = with_stack(|| copied_from(module, function, part))?;
                path.pop().filter(|&last| last == Value::literal(index))?;
                let origin = (whole, path);
                if *common.get_or_insert_with(|| origin.clone()) != origin {
                    return None;
                }
            }
            let (whole, path) = common?;
            let part = |ty, &index: &Value| module.types.part(ty, module.index_value(index)?);
            let from = path.iter().try_fold(module.type_of(function, whole), part)?;
            let kind = |ty| std::mem::discriminant(&module.types[ty]);
            (kind(from) == kind(inst.ty) && module.part_count(from) == module.part_count(inst.ty))
                .then_some((whole, path))
        }
        _ => Some((value, Path::new())),
    }
}

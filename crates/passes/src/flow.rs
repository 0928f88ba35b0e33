//! How a function's constructs nest, and which jumps lead to each marker.

use smallvec::{SmallVec, smallvec};
use wavec_ir::{Effects, Function, Op, Value, ValueKind};

use crate::body::{Body, target};

const NONE: u32 = u32::MAX;

pub(crate) struct Flow {
    links: Vec<Link>,
    edges: Vec<(Edge, u32)>,
}

#[derive(Clone, Copy)]
struct Link {
    parent: u32,
    /// The marker that follows an opener or marker, or the one that a `Param` follows.
    marker: u32,
    end: u32,
    last_edge: u32,
}

/// A way to a marker. A `Loop` and a `Case` are ways to themselves.
#[derive(Clone, Copy)]
pub(crate) struct Edge {
    pub(crate) from: usize,
    /// Where the values for the marker's `Param`s start among the arguments.
    pub(crate) offset: usize,
}

impl Flow {
    pub(crate) fn new(function: &Function) -> Flow {
        let mut links: Vec<Link> = Vec::with_capacity(function.insts.len());
        let mut jumps = Vec::new();
        // The opener and the latest marker of each open construct.
        let mut open: Vec<(u32, u32)> = Vec::new();
        let (mut parent, mut latest) = (NONE, NONE);
        for (inst, position) in function.insts.values().zip(0..) {
            links.push(Link { parent, marker: NONE, end: NONE, last_edge: NONE });
            if !inst.op.effects().intersects(Effects::STRUCTURE | Effects::TERMINATES) {
                continue;
            }
            if !matches!(inst.op, Op::Param | Op::If | Op::Else | Op::End) {
                jumps.push(position as usize);
            }
            match inst.op {
                Op::Param => links[position as usize].marker = latest,
                op if op.opens_construct() => {
                    open.push((position, position));
                    (parent, latest) = (position, position);
                }
                op if op.is_terminator() => {}
                op => {
                    let (opener, previous) = open.pop().expect("a marker is in a construct");
                    links[previous as usize].marker = position;
                    latest = position;
                    if op == Op::End {
                        links[opener as usize].end = position;
                        parent = links[opener as usize].parent;
                    } else {
                        open.push((opener, position));
                    }
                }
            }
        }
        let mut flow = Flow { links, edges: Vec::with_capacity(jumps.len()) };
        for from in jumps {
            for (marker, offset) in flow.destinations(function, from) {
                let id = flow.edges.len() as u32;
                let previous = std::mem::replace(&mut flow.links[marker].last_edge, id);
                flow.edges.push((Edge { from, offset }, previous));
            }
        }
        flow
    }

    /// The opener of the innermost construct around an instruction. A marker is inside its own.
    #[inline]
    pub(crate) fn parent(&self, position: usize) -> Option<usize> {
        Some(self.links[position].parent).filter(|&parent| parent != NONE).map(|at| at as usize)
    }

    /// The marker that ends the region which an opener or marker starts.
    pub(crate) fn next_marker(&self, marker: usize) -> usize {
        self.links[marker].marker as usize
    }

    /// The marker that a `Param` follows, unless it is a parameter of the function.
    pub(crate) fn marker_of(&self, param: usize) -> Option<usize> {
        Some(self.links[param].marker).filter(|&marker| marker != NONE).map(|at| at as usize)
    }

    pub(crate) fn end(&self, opener: usize) -> usize {
        self.links[opener].end as usize
    }

    /// The ways to a marker, latest first.
    pub(crate) fn edges(&self, marker: usize) -> impl Iterator<Item = Edge> {
        let first = self.edges.get(self.links[marker].last_edge as usize);
        std::iter::successors(first, |&&(_, previous)| self.edges.get(previous as usize))
            .map(|&(edge, _)| edge)
    }

    /// The markers that an instruction passes values to, and where those start in its arguments.
    pub(crate) fn destinations(
        &self,
        function: &Function,
        from: usize,
    ) -> SmallVec<[(usize, usize); 2]> {
        let args = function.args_at(from);
        let parent = self.links[from].parent as usize;
        let is_literal = |index: &usize| matches!(args[*index].kind(), ValueKind::Literal(_));
        match function.at(from).op {
            Op::Exit => smallvec![(self.end(target(args)), 1)],
            Op::Continue => smallvec![(self.next_marker(target(args)), 1)],
            Op::Fallthrough => smallvec![(from + 1, 0)],
            Op::Repeat => smallvec![(parent, 0)],
            Op::RepeatIf => {
                smallvec![(parent, 1), (from + 1, 1 + function.params_from(parent + 1).count())]
            }
            Op::Loop => smallvec![(from, (0..args.len()).take_while(is_literal).count())],
            Op::Case | Op::Default => match args.first().map(|count| count.kind()) {
                Some(ValueKind::Literal(count)) => smallvec![(from, 1 + count as usize)],
                _ => smallvec![(from, 0)],
            },
            _ => SmallVec::new(),
        }
    }

    /// The values that may arrive in a `Param` which follows a marker.
    pub(crate) fn incoming<'a>(
        &'a self,
        function: &'a Function,
        param: usize,
    ) -> impl Iterator<Item = Value> + 'a {
        let marker = self.links[param].marker as usize;
        let index = param - marker - 1;
        self.edges(marker).map(move |edge| function.args_at(edge.from)[edge.offset + index])
    }
}

//! Prints functions, also those that break the rules, since the verifier quotes them.

use wavec_source::Id;

use super::print::{Names, Printer, prefixed, word_if};
use super::{implied_jump, is_marker, op_name};
use crate::{Flags, Function, FunctionId, Inlining, Inst, InstId, Op, TypeId, Value};

/// Deeper code is not indented further, so that the text's size stays linear.
const MAX_INDENT: usize = 40;

struct Listing<'m> {
    function: &'m Function,
    /// Which instructions the text leaves out.
    implied: Vec<bool>,
    names: Vec<Option<String>>,
}

impl<'m> Listing<'m> {
    fn new(function: &'m Function) -> Listing<'m> {
        let insts = function.insts.values().as_slice();
        let implied = implied_instructions(function);
        let mut needs_name: Vec<bool> = insts.iter().map(|inst| inst.ty != TypeId::VOID).collect();
        let written = insts.iter().zip(&implied).filter(|(_, implied)| !**implied);
        for id in written.flat_map(|(inst, _)| function.args(inst)).filter_map(|arg| arg.as_inst())
        {
            if let Some(needed) = needs_name.get_mut(id.index()) {
                *needed = true;
            }
        }
        let source: rustc_hash::FxHashMap<_, _> = function.names.iter().copied().collect();
        let mut namespace = Names::default();
        let names = function.insts.iter().map(|(id, inst)| {
            let name = source.get(&id).filter(|_| matches!(inst.op, Op::Param | Op::Variable));
            needs_name[id.index()].then(|| namespace.fresh('%', name.copied()))
        });
        Listing { function, implied, names: names.collect() }
    }
}

fn implied_instructions(function: &Function) -> Vec<bool> {
    let insts = function.insts.values().as_slice();
    let mut implied = vec![false; insts.len()];
    // Each open construct, and the position of its latest marker.
    let mut open: Vec<(InstId, usize)> = Vec::new();
    for (id, inst) in function.insts.iter() {
        let at = id.index();
        if inst.op.opens_construct() {
            open.push((id, at));
        } else if is_marker(inst.op)
            && let Some((opener, marker)) = open.pop()
        {
            let last = &insts[at - 1];
            let target = [Value::from(opener)];
            if implied_jump(insts[marker].op) == Some(last.op)
                && function.args(last) == &target[..usize::from(last.op != Op::Repeat)]
                && !insts[at - 2].op.is_terminator()
            {
                implied[at - 1] = true;
                implied[marker] = marker == at - 2 && marker != opener.index();
            }
            open.extend((inst.op != Op::End).then_some((opener, at)));
        }
    }
    implied
}

impl Printer<'_> {
    pub(super) fn function(&mut self, id: FunctionId) -> String {
        let function = &self.module.functions[id];
        let listing = Listing::new(function);
        let (name, (params, mut at)) = (self.function_name(id), self.params(&listing, 0));
        let result = (function.result != TypeId::VOID).then(|| self.ty(function.result));
        let inlining = word_if(function.inlining == Inlining::Never, " !noinline");
        let mut out = format!("fn {name}({params}){}{inlining} {{\n", prefixed(" -> ", result));
        let mut depth = 0usize;
        while let Some(&Inst { op, .. }) = function.insts.values().as_slice().get(at) {
            let id = InstId::from_index(at);
            at += 1;
            if listing.implied[id.index()] {
                continue;
            }
            depth = depth.saturating_sub(is_marker(op).into());
            out += &"  ".repeat(1 + depth.min(MAX_INDENT));
            out += &self.instruction(&listing, id);
            if op.opens_construct() || is_marker(op) {
                let (params, count) = self.params(&listing, at);
                out += &prefixed(" -> ", (count > 0).then(|| format!("({params})")));
                at += count;
                depth += usize::from(op != Op::End);
            }
            out.push('\n');
        }
        out + "}\n"
    }

    /// One instruction, with the names that the whole function's text gives to values.
    pub(crate) fn quote(&mut self, function: &Function, id: InstId) -> String {
        self.instruction(&Listing::new(function), id)
    }

    /// The `Param`s from `first` on, and how many they are.
    fn params(&mut self, listing: &Listing, first: usize) -> (String, usize) {
        let params = listing.function.params_from(first).map(|(id, param)| {
            let name = self.local(listing, id.into());
            format!("{name}: {}{}", self.ty(param.ty), flag_names(param.flags))
        });
        let params: Vec<String> = params.collect();
        (params.join(", "), params.len())
    }

    fn instruction(&mut self, listing: &Listing, id: InstId) -> String {
        let inst = &listing.function.insts[id];
        let mut out = match &listing.names[id.index()] {
            None => String::new(),
            Some(name) if inst.op.opens_construct() => format!("{name} = "),
            Some(name) => format!("{name}: {} = ", self.ty(inst.ty)),
        };
        out += &op_name(inst.op);
        for (index, &arg) in listing.function.args(inst).iter().enumerate() {
            out += if index == 0 { " " } else { ", " };
            out += &self.local(listing, arg);
        }
        out + &flag_names(inst.flags)
    }

    fn local(&mut self, listing: &Listing, value: Value) -> String {
        let name = value.as_inst().and_then(|id| listing.names.get(id.index())?.clone());
        name.unwrap_or_else(|| self.value(value))
    }
}

fn flag_names(flags: Flags) -> String {
    flags.iter_names().map(|(name, _)| format!(" !{}", name.to_lowercase())).collect()
}

//! Reads functions. It adds what the text leaves out, but folds and checks nothing.

use wavec_source::Loc;

use super::lexer::Result;
use super::parse::{Parser, source_name};
use super::{implied_jump, is_marker, op_named};
use crate::{Flags, Function, Inlining, InstId, Op, Scalar, TypeId, Value, ValueKind};

struct Body {
    function: Function,
    /// Each open construct, and its latest marker.
    open: Vec<(InstId, Op)>,
}

impl Body {
    fn push(&mut self, op: Op, ty: TypeId, args: &[Value], flags: Flags) -> InstId {
        if is_marker(op) {
            match (op, self.open.last()) {
                (Op::End, Some((_, Op::If))) => self.push_plain(Op::Else, &[]),
                (Op::End, Some((_, Op::Loop))) => self.push_plain(Op::Continuing, &[]),
                _ => {}
            }
            if let Some((opener, marker)) = self.open.pop() {
                match implied_jump(marker) {
                    Some(Op::Repeat) => self.terminate(Op::Repeat, &[]),
                    Some(jump) => self.terminate(jump, &[opener.into()]),
                    None => {}
                }
                self.open.extend((op != Op::End).then_some((opener, op)));
            }
        }
        let id = self.function.push(op, ty, args, flags, Loc::NONE);
        self.open.extend(op.opens_construct().then_some((id, op)));
        id
    }

    fn push_plain(&mut self, op: Op, args: &[Value]) {
        self.push(op, TypeId::VOID, args, Flags::empty());
    }

    fn terminate(&mut self, op: Op, args: &[Value]) {
        if !self.function.insts.values().next_back().is_some_and(|last| last.op.is_terminator()) {
            self.push_plain(op, args);
        }
    }
}

impl<'t> Parser<'t> {
    pub(super) fn function(&mut self) -> Result<()> {
        let id = self.function_name()?;
        let mut body = Body { function: self.module.functions[id].clone(), open: Vec::new() };
        self.params(&mut body)?;
        if self.tokens.eat("->") {
            body.function.result = self.ty()?;
            self.module.functions[id].result = body.function.result;
        }
        if self.tokens.eat("!") {
            self.tokens.expect("noinline")?;
            body.function.inlining = Inlining::Never;
        }
        self.tokens.expect("{")?;
        self.tokens.skip_empty_lines();
        while !self.tokens.eat("}") {
            self.instruction(&mut body)?;
            self.tokens.expect("\n")?;
            self.tokens.skip_empty_lines();
        }
        body.terminate(Op::Return, &[]);
        self.module.functions[id] = body.function;
        self.values.retain(|name, _| !name.starts_with('%'));
        Ok(())
    }

    fn params(&mut self, body: &mut Body) -> Result<()> {
        self.list(|parser| {
            let name = parser.new_name('%')?;
            parser.tokens.expect(":")?;
            let id = body.push(Op::Param, parser.ty()?, &[], parser.flags()?);
            parser.define(body, name, id);
            Ok(())
        })?;
        Ok(())
    }

    fn define(&mut self, body: &mut Body, name: &'t str, id: InstId) {
        self.values.insert(name, id.into());
        if matches!(body.function.insts[id].op, Op::Param | Op::Variable) {
            body.function.names.extend(source_name(name).map(|name| (id, name)));
        }
    }

    fn instruction(&mut self, body: &mut Body) -> Result<()> {
        let (mut name, mut ty) = (None, Some(TypeId::VOID));
        if self.tokens.peek().starts_with('%') {
            name = Some(self.new_name('%')?);
            ty = self.tokens.eat(":").then(|| self.ty()).transpose()?;
            self.tokens.expect("=")?;
        }
        let op = self.tokens.take("an operation", op_named)?;
        let mut args = Vec::new();
        while !matches!(self.tokens.peek(), "\n" | "!" | "->") {
            if args.len() == Function::MAX_ARGUMENTS {
                return Err(self.tokens.error("too many arguments".into()));
            } else if !args.is_empty() {
                self.tokens.expect(",")?;
            }
            args.push(self.value()?);
        }
        let Some(ty) = ty.or_else(|| self.plain_type(&body.function, op, &args)) else {
            return Err(self.tokens.error("this result needs its type written".into()));
        };
        let id = body.push(op, ty, &args, self.flags()?);
        if let Some(name) = name {
            self.define(body, name, id);
        }
        if self.tokens.eat("->") {
            self.params(body)?;
        }
        Ok(())
    }

    /// The type that a result has when none is written.
    fn plain_type(&self, function: &Function, op: Op, args: &[Value]) -> Option<TypeId> {
        let arg = |index: usize| Some(self.module.type_of(function, *args.get(index)?));
        let ty = match op {
            _ if op.opens_construct() => return Some(TypeId::VOID),
            Op::Eq | Op::Ne | Op::Lt | Op::Le | Op::Gt | Op::Ge => {
                arg(0)?.with_scalar(Scalar::Bool)
            }
            Op::Select | Op::Insert => arg(1)?,
            Op::Load => self.module.types.pointee(arg(0)?)?.1,
            Op::Extract => args.iter().skip(1).try_fold(arg(0)?, |ty, &index| {
                self.module.types.part(ty, self.module.index_value(index)?)
            })?,
            Op::Convert | Op::Bitcast | Op::Construct | Op::AccessChain => return None,
            _ => match args.first()?.kind() {
                ValueKind::Function(callee) => self.module.functions[callee].result,
                _ => arg(0)?,
            },
        };
        (ty != TypeId::VOID).then_some(ty)
    }

    fn flags(&mut self) -> Result<Flags> {
        let mut flags = Flags::empty();
        while self.tokens.eat("!") {
            flags |= self.tokens.take("a flag", |token| Flags::from_name(&token.to_uppercase()))?;
        }
        Ok(flags)
    }
}

//! `GL_EXT_spirv_intrinsics`: instructions, types, modes and decorations that are spelled by number.

use wavec_ir::spirv::{self, Capability, StorageClass};
use wavec_ir::{ConstId, ConstantKind, Decoration, ExecutionMode, NativeOperand, NativeType, Type};
use wavec_sema::check::Instruction;
use wavec_sema::tree::FunctionId;
use wavec_sema::{Rules, Ty};
use wavec_source::{Code, Span, Symbol};
use wavec_syntax::ast;

use crate::checker::Meaning;
use crate::extension::Extension::GL_EXT_spirv_intrinsics;
use crate::gate::Gate;
use crate::layout::Layout;
use crate::opaque::OpaqueType;
use crate::qualifier::Words;
use crate::{Checker, qualifier, type_name};

pub(crate) const INLINE_SPIRV: Gate = Gate::extension(&[GL_EXT_spirv_intrinsics]);

/// What stands in the parentheses after a `spirv_…` word, beside its requirements.
#[derive(Default)]
struct Arguments {
    set: Option<ConstId>,
    id: Option<u32>,
    unnamed: Vec<ast::ExprId>,
}

impl Checker<'_> {
    /// Adds the extensions and capabilities that are asked for to the module.
    fn spirv_arguments(&mut self, written: &[ast::NamedArgument]) -> Arguments {
        let mut arguments = Arguments::default();
        for &ast::NamedArgument { name, ref value } in written {
            let Some((name, span)) = name.map(|name| self.name(name)) else {
                arguments.unnamed.push(*value);
                continue;
            };
            let items = match &self.sema.ast.expr(*value).kind {
                ast::ExprKind::InitializerList(items) => items,
                _ => std::slice::from_ref(value),
            };
            match name.as_str() {
                "id" => arguments.id = self.spirv_number(*value),
                "set" => arguments.set = self.spirv_string(*value).map(|(constant, _)| constant),
                "extensions" => {
                    for &item in items {
                        let name = self.spirv_string(item).map(|(_, name)| name);
                        self.sema.module.extensions.extend(name);
                    }
                }
                "capabilities" => {
                    for &item in items {
                        let Some(number) = self.spirv_number(item) else { continue };
                        match Capability::from_u32(number) {
                            Some(capability) => self.sema.module.capabilities.push(capability),
                            None => self.sema.module.unknown_capabilities.push(number),
                        }
                    }
                }
                _ => self.report(
                    Code::InvalidQualifier,
                    span,
                    format!("`{name}` has no meaning here"),
                ),
            }
        }
        arguments
    }

    fn spirv_number(&mut self, id: ast::ExprId) -> Option<u32> {
        let value = self.expression(id);
        self.sema.require_u32(value, "a SPIR-V number")
    }

    fn enumerant<T>(
        &mut self,
        id: ast::ExprId,
        from: fn(u32) -> Option<T>,
        kind: &str,
    ) -> Option<T> {
        let value = self.expression(id);
        self.sema.enumerant(value, from, kind)
    }

    fn spirv_string(&mut self, id: ast::ExprId) -> Option<(ConstId, Symbol)> {
        let value = self.expression(id);
        let value = self.require_type(value, |ty| ty == Ty::STRING, "this must be a string");
        let constant = self.sema.require_constant(value, "this string")?;
        let ConstantKind::String(text) = self.sema.module[constant].kind else { return None };
        Some((constant, text))
    }

    /// Takes in a decoration, storage class or execution mode. Other words are left alone.
    pub(crate) fn spirv_qualifier(
        &mut self,
        written: &ast::Qualifier,
        layout: &mut Layout,
    ) -> Option<()> {
        let (word, span) = self.name(written.word);
        let (words, _) =
            qualifier::lookup(word.as_str()).filter(|it| it.0 != Words::SPIRV_INSTRUCTION)?;
        let arguments = self.spirv_arguments(&written.arguments).unnamed;
        let Some((&first, rest)) = arguments.split_first() else {
            self.report(Code::InvalidQualifier, span, format!("`{word}` needs a number"));
            return None;
        };
        let rest: Vec<_> = rest.iter().map(|&id| self.expression(id)).collect();
        let operands = self.sema.spirv_operands(&rest, word.as_str().ends_with("_id"));
        match words {
            Words::SPIRV_DECORATE => {
                let kind = self.enumerant(first, spirv::Decoration::from_u32, "decoration")?;
                layout.decorations.push(Decoration { kind, operands });
            }
            Words::SPIRV_MODE => {
                let mode =
                    self.enumerant(first, spirv::ExecutionMode::from_u32, "execution mode")?;
                self.entry.modes.push(ExecutionMode { mode, operands });
            }
            _ => layout.class = self.enumerant(first, StorageClass::from_u32, "storage class"),
        }
        Some(())
    }

    /// `spirv_type(id = …, operands…)`
    pub(crate) fn spirv_type(&mut self, written: &[ast::NamedArgument], span: Span) -> Ty {
        self.require(INLINE_SPIRV, "spirv_type", span);
        let arguments = self.spirv_arguments(written);
        let Some(opcode) = arguments.id.and_then(|id| id.try_into().ok()) else {
            return self.type_error(
                Code::InvalidType,
                span,
                "`spirv_type` needs an opcode as `id`",
            );
        };
        let operands = arguments.unnamed.iter().map(|&id| self.type_operand(id));
        let Some(operands) = operands.collect::<Option<_>>() else { return Ty::ERROR };
        let ty = self.sema.spirv_type(NativeType { opcode, operands });
        let opaque = match self.sema.module.types[ty] {
            Type::AccelerationStructure => OpaqueType::AccelerationStructure,
            Type::RayQuery => OpaqueType::RayQuery,
            Type::Sampler => OpaqueType::Sampler { shadow: false },
            _ => OpaqueType::Spirv(ty),
        };
        self.opaque_type(Symbol::new("spirv_type"), opaque)
    }

    /// A type, a literal as it is written, or any other constant by its id.
    fn type_operand(&mut self, id: ast::ExprId) -> Option<NativeOperand> {
        let kind = &self.sema.ast.expr(id).kind;
        if let &ast::ExprKind::Name(tok) = kind
            && let name = self.sema.ast.symbol(tok)
            && (matches!(self.scopes.get(name), Some(Meaning::Type(_)))
                || type_name::lookup(name.as_str()).is_some())
        {
            let ty = self.type_expression(id);
            return (!ty.is_error()).then(|| NativeOperand::Type(self.sema.ir_type(ty)));
        }
        let value = self.expression(id);
        match kind {
            ast::ExprKind::Number(_) | ast::ExprKind::Bool(_) => {
                self.sema.literal_word(value).map(NativeOperand::Literal)
            }
            _ => self.sema.require_constant(value, "an operand").map(NativeOperand::Constant),
        }
    }

    pub(crate) fn declare_instruction(&mut self, id: FunctionId, source: &ast::Function) {
        let ast = self.sema.ast;
        let is = |qualifier: &ast::Qualifier, word| ast.text(qualifier.word) == word;
        let mut arguments = Arguments::default();
        for qualifier in source.result.qualifiers.iter().filter(|it| is(it, "spirv_instruction")) {
            arguments = self.spirv_arguments(&qualifier.arguments);
        }
        let span = self.span(source.name);
        let number =
            arguments.id.filter(|&id| arguments.set.is_some() || u16::try_from(id).is_ok());
        let (Some(number), None, ..=30) = (number, source.body, source.parameters.len()) else {
            let message = "an instruction needs an `id`, at most 30 parameters, and no body";
            return self.report(Code::InvalidFunction, span, message);
        };
        let literals = source.parameters.iter().rev().fold(0, |bits, parameter| {
            bits << 1 | u32::from(parameter.ty.qualifiers.iter().any(|it| is(it, "spirv_literal")))
        });
        self.instructions.insert(id, Instruction { set: arguments.set, number, literals });
    }
}

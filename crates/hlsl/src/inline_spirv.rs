//! Instructions, types, modes and decorations that are spelled by SPIR-V's numbers.
//!
//! What an attribute requires is an expression that adds it to the module when it is lowered. So a
//! header's declarations cost nothing until an entry point uses them.

use wavec_ir::spirv::{self, BuiltIn, Capability, StorageClass};
use wavec_ir::{
    Builder, ConstantKind, Decoration, ExecutionMode, NativeOperand, NativeType, Operand, TypeId,
    Value,
};
use wavec_sema::builtin::{Expander, Lowering};
use wavec_sema::check::Instruction;
use wavec_sema::lower::Call;
use wavec_sema::tree::{
    Body, ExprId, FunctionId, Intrinsic, Stmt, StmtKind, Storage, Traits, Variable, VariableId,
};
use wavec_sema::{Field, Opaque, Ty, TyKind};
use wavec_source::{Code, Span, Symbol};

use crate::checker::Checker;
use crate::declaration::{Attribute, Declaration};
use crate::template::TemplateArgument;

const CONSTANT: &str = "vk::integral_constant";
const LITERAL: &str = "vk::Literal";

fn is_decoration(attribute: &Attribute) -> bool {
    attribute.name.starts_with("vk::ext_decorate")
}

impl Checker<'_> {
    /// Calls a function that is declared with `vk::ext_instruction`.
    pub(crate) fn call_instruction(
        &mut self,
        function: FunctionId,
        arguments: &[ExprId],
        span: Span,
    ) -> ExprId {
        let Some(instruction) = self.instruction(function) else { return self.sema.poison(span) };
        let mut arguments = self.with_defaults(function, arguments);
        let attributes = self.functions[function].declaration.attributes.clone();
        arguments.iter_mut().for_each(|argument| *argument = self.concrete(*argument));
        let call = instruction.call(self, function, &arguments, span);
        let requirements = self.requirements(&attributes);
        self.sema.sequence(&requirements, call, span)
    }

    fn instruction(&mut self, function: FunctionId) -> Option<Instruction> {
        let info = &self.functions[function];
        let Attribute { arguments, span, .. } =
            info.declaration.attribute("vk::ext_instruction")?.clone();
        let is_plain = info.owner.is_none() && info.parameters.len() <= 30;
        let literals = info.parameters.iter().rev().fold(0, |bits, parameter| {
            bits << 1 | u32::from(parameter.attribute("vk::ext_literal").is_some())
        });
        let number = self.sema.require_u32(arguments[0], "an instruction's number")?;
        let set = match arguments.get(1) {
            Some(&name) if !self.spirv_string(name)?.as_str().is_empty() => {
                self.sema.evaluate(name)
            }
            _ => None,
        };
        if !is_plain || set.is_none() && number > u16::MAX.into() {
            let message =
                "an instruction needs a 16-bit opcode, no `this` and at most 30 parameters";
            self.sema.report(Code::InvalidFunction, span, message);
            return None;
        }
        Some(Instruction { set, number, literals })
    }

    fn spirv_string(&mut self, value: ExprId) -> Option<Symbol> {
        let text = self.string(value);
        if text.is_none() && !self.sema.ty(value).is_error() {
            self.sema.report(Code::TypeMismatch, self.sema.span(value), "this must be a string");
        }
        text
    }

    /// A function's body, after what its attributes require.
    pub(crate) fn with_requirements(&mut self, function: FunctionId, body: Body) -> Body {
        let attributes = self.functions[function].declaration.attributes.clone();
        let requirements = self.requirements(&attributes);
        if requirements.is_empty() {
            return body;
        }
        let (tree, span) = (&mut self.sema.tree, attributes[0].span);
        let statement = |expr| tree.stmts.push(Stmt { kind: StmtKind::Expr(expr), span });
        let mut statements: Vec<_> = requirements.into_iter().map(statement).collect();
        statements.extend_from_slice(&tree[body]);
        tree.body(&statements)
    }

    fn requirements(&mut self, attributes: &[Attribute]) -> Vec<ExprId> {
        attributes.iter().filter_map(|attribute| self.requirement(attribute)).collect()
    }

    fn requirement(&mut self, attribute: &Attribute) -> Option<ExprId> {
        let Attribute { name, ref arguments, span } = *attribute;
        let (lower, detail, operands): (Expander, u32, &[ExprId]) = match name {
            "vk::spvexecutionmode" => return Some(self.execution_mode(arguments, false, span)),
            "vk::ext_capability" => (add_capability, self.capability(arguments[0])? as u32, &[]),
            "vk::ext_extension" => self
                .spirv_string(arguments[0])
                .map(|_| (add_extension as Expander, 0, &arguments[..]))?,
            _ => return None,
        };
        let intrinsic = Intrinsic { name, lowering: Lowering::Whole(lower), detail: detail.into() };
        Some(self.sema.intrinsic(intrinsic, Ty::VOID, operands, span))
    }

    fn capability(&mut self, number: ExprId) -> Option<Capability> {
        self.sema.enumerant(number, Capability::from_u32, "capability")
    }

    /// For a type alias or a field, whose uses aren't expressions.
    pub(crate) fn require_for_module(&mut self, attributes: &[Attribute]) {
        for attribute in attributes {
            if attribute.name == "vk::ext_capability" {
                let capability = self.capability(attribute.arguments[0]);
                self.sema.module.capabilities.extend(capability);
            } else if attribute.name == "vk::ext_extension" {
                let extension = self.spirv_string(attribute.arguments[0]);
                self.sema.module.extensions.extend(extension);
            }
        }
    }

    /// The mode's number is the first argument.
    pub(crate) fn execution_mode(
        &mut self,
        arguments: &[ExprId],
        are_ids: bool,
        span: Span,
    ) -> ExprId {
        let Some((&number, operands)) = arguments.split_first() else {
            return self.sema.error(
                Code::InvalidArgument,
                span,
                "an execution mode needs a number",
            );
        };
        let operands: Vec<_> = operands.iter().map(|&it| self.concrete(it)).collect();
        let mode = self.sema.enumerant(number, spirv::ExecutionMode::from_u32, "execution mode");
        let are_valid = self.sema.spirv_operands(&operands, are_ids).len() == operands.len();
        let Some(mode) = mode.filter(|_| are_valid) else { return self.sema.poison(span) };
        let detail = u64::from(are_ids) << 32 | mode as u64;
        let intrinsic = Intrinsic {
            name: "vk::ext_execution_mode",
            lowering: Lowering::Whole(add_mode),
            detail,
        };
        let fixed = |operand| {
            let (constant, ty) = (self.sema.evaluate(operand)?, self.sema.ty(operand));
            Some(self.sema.constant(constant, ty, span))
        };
        let operands: Vec<_> = operands.into_iter().filter_map(fixed).collect();
        self.sema.intrinsic(intrinsic, Ty::VOID, &operands, span)
    }

    fn decoration(&mut self, attribute: &Attribute) -> Option<Decoration> {
        let (&number, operands) = attribute.arguments.split_first()?;
        let kind = self.sema.enumerant(number, spirv::Decoration::from_u32, "decoration")?;
        let operands: Vec<_> = operands.iter().map(|&it| self.concrete(it)).collect();
        let operands = self.sema.spirv_operands(&operands, attribute.name.ends_with("_id"));
        Some(Decoration { kind, operands })
    }

    pub(crate) fn decorate_field(&mut self, field: &mut Field, declaration: &Declaration) {
        self.require_for_module(&declaration.attributes);
        if declaration.semantic.is_some() {
            return self.forbid_spirv_decorations(declaration);
        }
        for attribute in declaration.attributes.iter().filter(|it| is_decoration(it)) {
            field.decorations.extend(self.decoration(attribute));
        }
    }

    pub(crate) fn forbid_spirv_decorations(&mut self, declaration: &Declaration) {
        let is_of_storage = |it: &&Attribute| {
            is_decoration(it)
                || it.name.starts_with("vk::ext_builtin")
                || it.name == "vk::ext_storage_class"
        };
        declaration.attributes.iter().filter(is_of_storage).for_each(|it| self.misplaced(it));
    }

    fn misplaced(&mut self, attribute: &Attribute) {
        let message = format!("wavec doesn't take `{}` on this declaration", attribute.name);
        self.sema.report(Code::Unsupported, attribute.span, message);
    }

    /// Removes the attributes for [`apply_spirv_attributes`](Self::apply_spirv_attributes).
    pub(crate) fn take_spirv_attributes(&self, declaration: &mut Declaration) -> Vec<Attribute> {
        declaration.attributes.extract_if(.., |it| it.name.starts_with("vk::ext_")).collect()
    }

    /// Gives the variable that the declaration's name is to stand for.
    pub(crate) fn apply_spirv_attributes(
        &mut self,
        id: VariableId,
        attributes: &[Attribute],
    ) -> VariableId {
        for attribute in attributes {
            self.apply_to_variable(id, attribute);
        }
        let requirements = self.requirements(attributes);
        if requirements.is_empty() {
            return id;
        }
        let Variable { name, ty, span, .. } = self.sema.tree.variables[id];
        let place = self.sema.variable(id, span);
        let place = self.sema.sequence(&requirements, place, span);
        self.sema.tree.variables.push(Variable::new(name, ty, span, Storage::Alias(place)))
    }

    fn apply_to_variable(&mut self, id: VariableId, attribute: &Attribute) -> Option<()> {
        let builtin = |this: &mut Self| {
            this.sema
                .enumerant(attribute.arguments[0], BuiltIn::from_u32, "built-in")
                .map(Decoration::builtin)
        };
        let (class, decoration) = match attribute.name {
            "vk::ext_capability" | "vk::ext_extension" => return Some(()),
            "vk::ext_builtin_input" => (Some(StorageClass::Input), Some(builtin(self)?)),
            "vk::ext_builtin_output" => (Some(StorageClass::Output), Some(builtin(self)?)),
            "vk::ext_storage_class" => (
                Some(self.sema.enumerant(
                    attribute.arguments[0],
                    StorageClass::from_u32,
                    "storage class",
                )?),
                None,
            ),
            _ if is_decoration(attribute) => (None, Some(self.decoration(attribute)?)),
            _ => (None, None),
        };
        let variable = &mut self.sema.tree.variables[id];
        let (Storage::Global(global), true) =
            (&mut variable.storage, class.is_some() || decoration.is_some())
        else {
            self.misplaced(attribute);
            return None;
        };
        global.decorations.extend(decoration);
        if let Some(class) = class.filter(|&class| class != global.class) {
            (global.class, global.initializer) = (class, None);
        }
        if class == Some(StorageClass::Input) {
            variable.traits |= Traits::READ_ONLY;
        }
        Some(())
    }

    /// `vk::SpirvType` and its kin. `None` for any other name.
    pub(crate) fn spirv_type(
        &mut self,
        name: Symbol,
        arguments: &[TemplateArgument],
        span: Span,
    ) -> Option<Ty> {
        use TemplateArgument::{Type, Value};
        let opaque = |tag, element, ir| Opaque { name, tag, element, ir };
        let made = match (name.as_str(), arguments) {
            (CONSTANT, &[Type(ty), Value(value)]) => {
                let is_word = (i32::MIN.into()..=u32::MAX.into()).contains(&value);
                let is_scalar = ty.ty.is_integer_scalar() || ty.ty == Ty::BOOL;
                (is_word && is_scalar).then(|| opaque(value as u32, Some(ty.ty), TypeId::VOID))
            }
            (LITERAL, &[Type(ty)]) => self
                .named_opaque(ty.ty, CONSTANT)
                .map(|it| opaque(it.tag, Some(ty.ty), TypeId::VOID)),
            ("vk::SpirvOpaqueType", &[Value(opcode), ref operands @ ..])
            | ("vk::SpirvType", &[Value(opcode), Value(_), Value(_), ref operands @ ..]) => {
                self.native_type(opcode, operands).map(|ir| opaque(0, None, ir))
            }
            (CONSTANT | LITERAL | "vk::SpirvOpaqueType" | "vk::SpirvType", _) => None,
            _ => return None,
        };
        if made.is_none() && !arguments.iter().any(TemplateArgument::is_error) {
            let message = format!("these are not the arguments that `{name}` takes");
            self.sema.report(Code::InvalidTemplate, span, message);
        }
        Some(made.map_or(Ty::ERROR, |it| self.sema.tree.types.intern(TyKind::Opaque(it))))
    }

    fn named_opaque(&self, ty: Ty, name: &str) -> Option<Opaque> {
        self.sema.tree.types.opaque(ty).filter(|it| it.name.as_str() == name)
    }

    fn native_type(&mut self, opcode: i64, operands: &[TemplateArgument]) -> Option<TypeId> {
        let operands = operands.iter().map(|it| self.type_operand(*it)).collect::<Option<_>>()?;
        Some(self.sema.spirv_type(NativeType { opcode: opcode.try_into().ok()?, operands }))
    }

    fn type_operand(&mut self, argument: TemplateArgument) -> Option<NativeOperand> {
        let TemplateArgument::Type(ty) = argument else { return None };
        Some(match (self.named_opaque(ty.ty, LITERAL), self.named_opaque(ty.ty, CONSTANT)) {
            (Some(literal), _) => NativeOperand::Literal(literal.tag),
            (_, Some(constant)) => {
                let scalar = constant.element?.component()?.scalar();
                let bits = if scalar.is_signed() {
                    i64::from(constant.tag as i32) as u64
                } else {
                    constant.tag.into()
                };
                NativeOperand::Constant(self.sema.module.scalar_constant(scalar, bits))
            }
            _ => NativeOperand::Type(self.sema.ir_type(ty.ty)),
        })
    }
}

fn add_capability(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    b.module.capabilities.extend(Capability::from_u32(call.detail as u32));
    b.undefined(call.result)
}

fn add_extension(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    if let Some(name) = call.args[0].as_constant()
        && let ConstantKind::String(name) = b.module[name].kind
    {
        b.module.extensions.push(name);
    }
    b.undefined(call.result)
}

fn add_mode(b: &mut Builder<'_>, call: &mut Call<'_>) -> Value {
    let are_ids = call.detail >> 32 != 0;
    let operand = |constant| match (b.module.number(constant), &b.module[constant].kind) {
        (_, &ConstantKind::String(text)) => Operand::String(text),
        (Some(number), _) if !are_ids => Operand::Literal(number.bits() as u32),
        _ => Operand::Constant(constant),
    };
    let operands = call.args.iter().filter_map(|it| it.as_constant()).map(operand).collect();
    let mode = spirv::ExecutionMode::from_u32(call.detail as u32);
    call.modes.extend(mode.map(|mode| ExecutionMode { mode, operands }));
    b.undefined(call.result)
}

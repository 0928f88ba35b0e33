//! Turns the syntax of a type into a type.

use std::fmt;

use wavec_sema::{Component, Numeric, Rules, Shape, Ty};
use wavec_source::{Code, Span, Symbol};
use wavec_syntax::ast;

use crate::checker::Checker;
use crate::lookup::{Entity, Resolved, Wanted};
use crate::modifiers::Modifiers;
use crate::template::{TemplateArgument, TemplateArguments};
use crate::{intrinsics, resources};

/// A type with the words that stood beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Qualified {
    pub(crate) ty: Ty,
    pub(crate) modifiers: Modifiers,
}

impl From<Ty> for Qualified {
    fn from(ty: Ty) -> Qualified {
        Qualified { ty, modifiers: Modifiers::empty() }
    }
}

pub(crate) fn spell(ty: Numeric, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    use Component::*;
    f.write_str(match ty.component {
        Bool => "bool",
        I8 => "int8_t",
        U8 => "uint8_t",
        I16 => "int16_t",
        U16 => "uint16_t",
        I32 => "int",
        U32 => "uint",
        I64 => "int64_t",
        U64 => "uint64_t",
        BF16 => "bfloat16_t",
        F16 | WideHalf => "half",
        F32 => "float",
        F64 => "double",
        LiteralInt => "literal int",
        LiteralFloat => "literal float",
        Min16Float => "min16float",
        Min10Float => "min10float",
        Min16Int => "min16int",
        Min12Int => "min12int",
        Min16Uint => "min16uint",
    })?;
    match ty.shape {
        Shape::Scalar => Ok(()),
        Shape::Vector(size) => write!(f, "{size}"),
        Shape::Matrix { count, size } => write!(f, "{count}x{size}"),
    }
}

impl<'a> Checker<'a> {
    pub(crate) fn half(&self) -> Component {
        if self.options.settings.enable_16bit_types { Component::F16 } else { Component::WideHalf }
    }

    /// The type that a name such as `uint`, `half3` or `float4x4` stands for.
    pub(crate) fn numeric_type_named(&self, name: &str) -> Option<Ty> {
        use Component::*;
        let (stem, shape) = match *name.as_bytes() {
            [.., count @ b'1'..=b'4', b'x', size @ b'1'..=b'4'] => {
                (&name[..name.len() - 3], Shape::Matrix { count: count - b'0', size: size - b'0' })
            }
            [.., size @ b'1'..=b'4'] => (&name[..name.len() - 1], Shape::Vector(size - b'0')),
            _ => (name, Shape::Scalar),
        };
        let is_16bit = self.options.settings.enable_16bit_types;
        let minimum = |exact, relaxed| if is_16bit { exact } else { relaxed };
        let component = match stem {
            "float" | "float32_t" => F32,
            "uint" | "dword" | "uint32_t" => U32,
            "int" | "int32_t" => I32,
            "bool" => Bool,
            "half" => self.half(),
            "double" | "float64_t" => F64,
            "int64_t" => I64,
            "uint64_t" => U64,
            "float16_t" if is_16bit => F16,
            "int16_t" if is_16bit => I16,
            "uint16_t" if is_16bit => U16,
            "min16float" => minimum(F16, Min16Float),
            "min10float" => minimum(F16, Min10Float),
            "min16int" => minimum(I16, Min16Int),
            "min12int" => minimum(I16, Min12Int),
            "min16uint" => minimum(U16, Min16Uint),
            "unsigned" | "int8_t4_packed" | "uint8_t4_packed" if shape == Shape::Scalar => U32,
            _ => return None,
        };
        Some(Ty::new(component, shape))
    }

    /// The result has all the declaration's modifiers, and those that the type's name carries.
    pub(crate) fn resolve_type(&mut self, ty: &'a ast::Type) -> Qualified {
        let ast = self.sema.ast;
        let (span, mut modifiers) = (ast.span(ty.range), self.modifiers(&ty.qualifiers));
        let base = match &ty.kind {
            ast::TypeKind::Error => Ty::ERROR.into(),
            &ast::TypeKind::Name(name) => {
                let symbol = ast.symbol(name);
                match self.lookup_as(symbol, Wanted::Type) {
                    Some(entity) => {
                        self.entity_with_arguments(entity, symbol, None, ast.span(name))
                    }
                    None => self.builtin_type(self.builtin_name(symbol), None, ast.span(name)),
                }
            }
            ast::TypeKind::Path(path) => self.path_as_type(path),
            ast::TypeKind::Struct(record) => self.declare_struct(record).into(),
            ast::TypeKind::Enum(enumeration) => self.declare_enum(enumeration, span).into(),
            ast::TypeKind::Spirv(_) => self.not_a_type(Symbol::new("spirv_type"), span),
        };
        let mut inherited = base.modifiers;
        if modifiers.intersects(Modifiers::MATRIX_ORDER) {
            inherited -= Modifiers::MATRIX_ORDER;
        }
        modifiers |= inherited;
        resources::note_coherence(self, base.ty, modifiers, span);
        let base = self.apply_modifiers(base.ty, modifiers, span);
        Qualified {
            ty: self.with_extents(base, &ty.extents),
            modifiers: modifiers - Modifiers::UNSIGNED,
        }
    }

    fn apply_modifiers(&mut self, ty: Ty, modifiers: Modifiers, span: Span) -> Ty {
        let element = self.sema.tree.types.innermost(ty);
        let scalar = element.component().map(Component::scalar);
        let misfit = if element.shape().is_some_and(Shape::is_matrix) {
            Modifiers::empty()
        } else {
            Modifiers::MATRIX_ORDER
        } | if scalar.is_some_and(|it| it.is_float()) {
            Modifiers::empty()
        } else {
            Modifiers::SNORM | Modifiers::UNORM
        } | if scalar.is_some_and(|it| it.is_integer()) {
            Modifiers::empty()
        } else {
            Modifiers::UNSIGNED | Modifiers::SIGNED
        };
        if modifiers.intersects(misfit) && !element.is_error() {
            let message = format!(
                "`{}` doesn't apply to `{}`",
                (modifiers & misfit).word(),
                self.sema.type_name(ty)
            );
            self.sema.report(Code::InvalidQualifier, span, message);
            return ty;
        }
        match ty.component() {
            Some(component) if modifiers.contains(Modifiers::UNSIGNED) => {
                let exact = component.scalar().as_integer(false).into();
                ty.with_component(if component.is_relaxed() { Component::Min16Uint } else { exact })
            }
            _ => ty,
        }
    }

    pub(crate) fn path_as_type(&mut self, path: &'a ast::Path) -> Qualified {
        let (last, span) =
            (&path.segments[path.segments.len() - 1], self.sema.ast.span(path.range));
        match self.resolve_path(path, Wanted::Type) {
            Resolved::Entity(entity) => self.entity_as_type(entity, last, span),
            Resolved::Builtin(name) => {
                let arguments = self.template_arguments(last);
                self.builtin_type(name, arguments, span)
            }
        }
    }

    /// The `x` of `__decltype(x)`, which is parsed as a template's argument.
    pub(crate) fn decltype_operand(&self, segment: &ast::Segment) -> Option<ast::ExprId> {
        match *segment.arguments.as_deref()? {
            [ast::TypeOrExpr::Expr(operand)]
                if self.sema.ast.text(segment.name) == "__decltype" =>
            {
                Some(operand)
            }
            _ => None,
        }
    }

    /// The type that `segment` stands for, if it is a `__decltype`.
    pub(crate) fn declared_type(&mut self, segment: &ast::Segment) -> Option<Qualified> {
        let operand = self.decltype_operand(segment)?;
        let value = self.expression(operand);
        let is_name = matches!(
            self.sema.ast.expr(operand).kind,
            ast::ExprKind::Name(_) | ast::ExprKind::Path(_)
        );
        let mut modifiers = Modifiers::empty();
        modifiers.set(Modifiers::CONST, is_name && !self.sema.is_writable(value));
        let value = self.concrete(value);
        Some(Qualified { ty: self.sema.ty(value), modifiers })
    }

    /// What `segment` names, with its template arguments applied.
    pub(crate) fn entity_as_type(
        &mut self,
        entity: Entity,
        segment: &'a ast::Segment,
        span: Span,
    ) -> Qualified {
        let arguments = self.template_arguments(segment);
        self.entity_with_arguments(entity, self.sema.ast.symbol(segment.name), arguments, span)
    }

    pub(crate) fn entity_with_arguments(
        &mut self,
        entity: Entity,
        name: Symbol,
        arguments: Option<TemplateArguments>,
        span: Span,
    ) -> Qualified {
        let template = match (entity, &arguments) {
            (Entity::Unknown, _) => return Ty::ERROR.into(),
            (Entity::Type(ty), None) => {
                self.define_late_instance(ty.ty, span);
                return ty;
            }
            // Inside an instance, the template's name stands for that instance.
            (Entity::Type(ty), Some(_)) => self.instance_of(ty.ty).map(|(template, _)| template),
            (Entity::Template(template), _) => Some(template),
            _ => return self.not_a_type(name, span),
        };
        match template
            .map(|template| self.instantiate(template, &arguments.unwrap_or_default(), span))
        {
            Some(Entity::Type(ty)) => {
                self.define_late_instance(ty.ty, span);
                ty
            }
            Some(Entity::Unknown) => Ty::ERROR.into(),
            Some(_) => self.not_a_type(name, span),
            None => self.not_a_template(name, span),
        }
    }

    /// Like [`builtin_type`](Self::builtin_type), without a report if no type has the name.
    pub(crate) fn try_builtin_type(
        &mut self,
        name: Symbol,
        arguments: Option<&[TemplateArgument]>,
        span: Span,
    ) -> Option<Qualified> {
        let plain = match name.as_str() {
            "vector" => return Some(self.shaped(arguments.unwrap_or_default(), 1, span)),
            "matrix" => return Some(self.shaped(arguments.unwrap_or_default(), 2, span)),
            "void" => Some(Ty::VOID),
            "string" => Some(Ty::STRING),
            name => self.numeric_type_named(name),
        };
        match (plain, arguments) {
            (Some(ty), None) => Some(ty.into()),
            (Some(_), Some(_)) => Some(self.not_a_template(name, span)),
            (None, _) => resources::named_type(self, name, arguments, span)
                .or_else(|| intrinsics::named_type(self, name, arguments, span))
                .or_else(|| self.spirv_type(name, arguments.unwrap_or_default(), span))
                .map(Qualified::from)
                .or_else(|| crate::entry::named_type(self, name, arguments, span)),
        }
    }

    fn builtin_type(
        &mut self,
        name: Symbol,
        arguments: Option<TemplateArguments>,
        span: Span,
    ) -> Qualified {
        self.try_builtin_type(name, arguments.as_deref(), span).unwrap_or_else(|| {
            let error =
                self.sema.report(Code::UndeclaredName, span, format!("no type is named `{name}`"));
            if ["float16_t", "int16_t", "uint16_t"]
                .iter()
                .any(|stem| name.as_str().starts_with(stem))
            {
                error.help("16-bit types need `-enable-16bit-types`");
            }
            Ty::ERROR.into()
        })
    }

    /// `vector<T, N>` or `matrix<T, R, C>`, which have `extents` numbers.
    fn shaped(&mut self, arguments: &[TemplateArgument], extents: usize, span: Span) -> Qualified {
        let element = match arguments.first() {
            None => Some(Ty::FLOAT.into()),
            Some(&TemplateArgument::Type(element)) if element.ty.shape() == Some(Shape::Scalar) => {
                Some(element)
            }
            Some(_) => None,
        };
        let extent = |index: usize| match arguments.get(index) {
            None => Some(4),
            Some(&TemplateArgument::Value(extent @ 1..=4)) => Some(extent as u8),
            Some(_) => None,
        };
        let shape = match extents {
            1 => extent(1).map(Shape::Vector),
            _ => extent(1).zip(extent(2)).map(|(count, size)| Shape::Matrix { count, size }),
        };
        if let (Some(element), Some(shape), true) = (element, shape, arguments.len() <= 1 + extents)
            && let Some(component) = element.ty.component()
        {
            return Qualified { ty: Ty::new(component, shape), ..element };
        }
        if !arguments.iter().any(TemplateArgument::is_error) {
            let form = if extents == 1 { "`vector<T, N>`" } else { "`matrix<T, R, C>`" };
            self.sema.report(
                Code::InvalidType,
                span,
                format!("{form} takes a scalar type and sizes from 1 to 4"),
            );
        }
        Ty::ERROR.into()
    }

    pub(crate) fn with_extents(&mut self, element: Ty, extents: &'a [Option<ast::ExprId>]) -> Ty {
        extents.iter().rev().fold(element, |element, extent| match *extent {
            Some(extent) => self.with_extent(element, extent),
            None => self.sema.array(element, None),
        })
    }

    pub(crate) fn with_extent(&mut self, element: Ty, extent: ast::ExprId) -> Ty {
        let extent = self.expression(extent);
        let extent = self.integer_value(extent);
        match self.sema.array_length(extent) {
            Some(length) => self.sema.array(element, Some(length)),
            None => Ty::ERROR,
        }
    }

    fn not_a_type(&mut self, name: Symbol, span: Span) -> Qualified {
        self.sema.report(Code::InvalidType, span, format!("`{name}` is not a type"));
        Ty::ERROR.into()
    }

    fn not_a_template(&mut self, name: Symbol, span: Span) -> Qualified {
        self.sema.report(
            Code::InvalidTemplate,
            span,
            format!("`{name}` takes no template arguments"),
        );
        Ty::ERROR.into()
    }

    /// Reports and gives the error type unless values of `ty` can be stored.
    pub(crate) fn require_complete(&mut self, ty: Ty, span: Span) -> Ty {
        let types = &self.sema.tree.types;
        let (mut element, mut is_complete) =
            (types.array(ty).map_or(ty, |(element, _)| element), true);
        while let Some((inner, length)) = types.array(element) {
            (element, is_complete) = (inner, is_complete && length.is_some());
        }
        if element == Ty::STRING {
            self.sema.report(Code::InvalidType, span, "only a plain variable can be a string");
            return Ty::ERROR;
        }
        let info = types.record_id(element).and_then(|id| self.structs.get(&id));
        if is_complete && element != Ty::VOID && info.is_none_or(|info| info.is_complete) {
            return ty;
        }
        let message = format!("the size of `{}` is not known here", self.sema.type_name(ty));
        self.sema.report(Code::InvalidType, span, message);
        Ty::ERROR
    }
}

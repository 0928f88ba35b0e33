//! All that a variable, field, parameter or function says of itself, in one form.

use smallvec::SmallVec;
use wavec_ir::ConstantKind;
use wavec_sema::tree::{ExprId, ExprKind, Traits};
use wavec_sema::{Field, Rules, Ty};
use wavec_source::{Code, Span, Symbol};
use wavec_syntax::ast;

use crate::checker::Checker;
use crate::modifiers::Modifiers;
use crate::types::Qualified;

#[derive(Clone, Debug)]
pub(crate) struct Declaration {
    /// Empty for a parameter with no name.
    pub(crate) name: Symbol,
    pub(crate) span: Span,
    /// For a function, the result.
    pub(crate) ty: Ty,
    pub(crate) modifiers: Modifiers,
    /// From the modifiers, or else the default at the place of the declaration.
    pub(crate) is_column_major: bool,
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) semantic: Option<(Symbol, Span)>,
    pub(crate) registers: Vec<Register>,
    /// In bytes.
    pub(crate) pack_offset: Option<u32>,
    pub(crate) bit_width: Option<ExprId>,
}

#[derive(Clone, Debug)]
pub(crate) struct Attribute {
    /// One of [`ATTRIBUTES`].
    pub(crate) name: &'static str,
    pub(crate) arguments: SmallVec<[ExprId; 3]>,
    pub(crate) span: Span,
}

/// `register(t3, space1)`. Either part may be missing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Register {
    /// The letter, in lower case, and the number.
    pub(crate) slot: Option<(char, u32)>,
    pub(crate) space: Option<u32>,
    pub(crate) span: Span,
}

/// Every attribute that has a meaning here, in lower case, with its least and most arguments.
const ATTRIBUTES: &[(&str, usize, usize)] = &[
    ("unroll", 0, 1),
    ("loop", 0, 0),
    ("branch", 0, 0),
    ("flatten", 0, 0),
    ("numthreads", 3, 3),
    ("vk::binding", 1, 2),
    ("vk::location", 1, 1),
    ("fastopt", 0, 0),
    ("allow_uav_condition", 0, 0),
    ("forcecase", 0, 0),
    ("call", 0, 0),
    ("noinline", 0, 0),
    ("rootsignature", 1, 1),
    ("shader", 1, 1),
    ("wavesize", 1, 3),
    ("waveopsincludehelperlanes", 0, 0),
    ("earlydepthstencil", 0, 0),
    ("maxvertexcount", 1, 1),
    ("instance", 1, 1),
    ("domain", 1, 1),
    ("partitioning", 1, 1),
    ("outputtopology", 1, 1),
    ("outputcontrolpoints", 1, 1),
    ("patchconstantfunc", 1, 1),
    ("maxtessfactor", 1, 1),
    ("raypayload", 0, 0),
    ("vk::counter_binding", 1, 1),
    ("vk::push_constant", 0, 0),
    ("vk::constant_id", 1, 1),
    ("vk::offset", 1, 1),
    ("vk::input_attachment_index", 1, 1),
    ("vk::image_format", 1, 1),
    ("vk::combinedimagesampler", 0, 0),
    ("vk::shader_record_ext", 0, 0),
    ("vk::shader_record_nv", 0, 0),
    ("vk::builtin", 1, 1),
    ("vk::index", 1, 1),
    ("vk::spvexecutionmode", 1, 1),
    ("vk::post_depth_coverage", 0, 0),
    ("vk::early_and_late_tests", 0, 0),
    ("vk::depth_unchanged", 0, 0),
    ("vk::stencil_ref_unchanged_front", 0, 0),
    ("vk::stencil_ref_greater_equal_front", 0, 0),
    ("vk::stencil_ref_less_equal_front", 0, 0),
    ("vk::stencil_ref_unchanged_back", 0, 0),
    ("vk::stencil_ref_greater_equal_back", 0, 0),
    ("vk::stencil_ref_less_equal_back", 0, 0),
    ("vk::aliased_pointer", 0, 0),
    ("vk::ext_instruction", 1, 2),
    ("vk::ext_capability", 1, 1),
    ("vk::ext_extension", 1, 1),
    ("vk::ext_reference", 0, 0),
    ("vk::ext_literal", 0, 0),
    ("vk::ext_decorate", 1, 16),
    ("vk::ext_decorate_id", 1, 16),
    ("vk::ext_decorate_string", 2, 16),
    ("vk::ext_storage_class", 1, 1),
    ("vk::ext_builtin_input", 1, 1),
    ("vk::ext_builtin_output", 1, 1),
    ("vk::spvexecutionmode", 1, 1),
];

impl Declaration {
    pub(crate) fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// The traits of the variable or field that this declares.
    pub(crate) fn traits(&self) -> Traits {
        let mut traits = Traits::empty();
        traits.set(Traits::READ_ONLY, self.modifiers.contains(Modifiers::CONST));
        traits.set(Traits::WRITE_ONLY, self.modifiers.intersects(Modifiers::MESH_OUTPUT));
        traits.set(Traits::PRECISE, self.modifiers.contains(Modifiers::PRECISE));
        traits
    }

    pub(crate) fn field(&self) -> Field {
        let field = Field::new(self.name, self.ty, self.span);
        Field { traits: self.traits(), transposed: Some(self.is_column_major), ..field }
    }
}

impl<'a> Checker<'a> {
    /// A declaration with no attributes or annotations.
    pub(crate) fn plain_declaration(&self, name: Symbol, span: Span, ty: Qualified) -> Declaration {
        Declaration {
            name,
            span,
            ty: ty.ty,
            modifiers: ty.modifiers,
            is_column_major: self.is_column_major(ty.modifiers),
            attributes: Vec::new(),
            semantic: None,
            registers: Vec::new(),
            pack_offset: None,
            bit_width: None,
        }
    }

    pub(crate) fn declaration(
        &mut self,
        name: ast::Tok,
        ty: Qualified,
        attributes: Vec<Attribute>,
        annotations: &'a [ast::Annotation],
    ) -> Declaration {
        let plain =
            self.plain_declaration(self.sema.ast.symbol(name), self.sema.ast.span(name), ty);
        let mut declaration = Declaration { attributes, ..plain };
        annotations.iter().for_each(|annotation| self.annotate(&mut declaration, annotation));
        declaration
    }

    /// Reports the first of `modifiers` that the declaration has, which isn't allowed on `what`.
    pub(crate) fn forbid(&mut self, declaration: &Declaration, modifiers: Modifiers, what: &str) {
        let found = declaration.modifiers & modifiers;
        if !found.is_empty() {
            let message = format!("{what} can't be `{}`", found.word());
            self.sema.report(Code::InvalidQualifier, declaration.span, message);
        }
    }

    /// Those that are known and well formed. As in DXC, an unknown one is only a warning, unless
    /// it is inline SPIR-V and so would change the module.
    pub(crate) fn attributes(&mut self, attributes: &'a [ast::Attribute]) -> Vec<Attribute> {
        attributes.iter().filter_map(|attribute| self.attribute(attribute)).collect()
    }

    fn attribute(&mut self, attribute: &'a ast::Attribute) -> Option<Attribute> {
        let ast = self.sema.ast;
        let (span, namespace) =
            (ast.span(attribute.range), attribute.namespace.map(|it| ast.text(it)));
        let written = ast.text(attribute.name);
        let known = ATTRIBUTES.iter().find(|(name, ..)| match (namespace, name.split_once("::")) {
            (Some(namespace), Some((space, name))) => {
                namespace == space && name.eq_ignore_ascii_case(written)
            }
            (None, None) => name.eq_ignore_ascii_case(written),
            _ => false,
        });
        let Some(&(name, least, most)) = known else {
            if namespace == Some("vk")
                && (written.starts_with("ext_") || written.starts_with("spv"))
            {
                self.sema.report(
                    Code::Unsupported,
                    span,
                    format!("wavec has no attribute `vk::{written}`"),
                );
            } else {
                let message = format!("unknown attribute `{written}` is ignored");
                self.sema.diagnostics.warning(Code::InvalidAttribute, span, message);
            }
            return None;
        };
        if !(least..=most).contains(&attribute.arguments.len()) {
            let count =
                if least == most { least.to_string() } else { format!("{least} to {most}") };
            self.sema.report(
                Code::InvalidAttribute,
                span,
                format!("`{written}` takes {count} arguments"),
            );
            return None;
        }
        let arguments =
            attribute.arguments.iter().map(|&argument| self.expression(argument)).collect();
        Some(Attribute { name, arguments, span })
    }

    /// The text of a string literal.
    pub(crate) fn string(&self, expr: ExprId) -> Option<Symbol> {
        let ExprKind::Constant(constant) = self.sema.tree.exprs[expr].kind else { return None };
        if let ConstantKind::String(text) = self.sema.module[constant].kind {
            Some(text)
        } else {
            None
        }
    }

    fn annotate(&mut self, declaration: &mut Declaration, annotation: &'a ast::Annotation) {
        let ast = self.sema.ast;
        match *annotation {
            ast::Annotation::Semantic(name) => {
                declaration.semantic = Some((ast.symbol(name), ast.span(name)))
            }
            ast::Annotation::BitWidth(width) => {
                declaration.bit_width = Some(self.expression(width))
            }
            ast::Annotation::Call { name, ref arguments, range } => {
                let span = ast.span(range);
                let is_valid = match ast.text(name) {
                    "register" => self
                        .register(arguments, span)
                        .map(|it| declaration.registers.extend(it))
                        .is_some(),
                    "packoffset" => {
                        declaration.pack_offset = self.pack_offset(arguments);
                        declaration.pack_offset.is_some()
                    }
                    // Payload access qualifiers are a promise to the driver that SPIR-V can't pass on.
                    "read" | "write" => true,
                    _ => false,
                };
                if !is_valid {
                    let message = format!("malformed `{}`", ast.text(name));
                    self.sema
                        .report(Code::InvalidQualifier, span, message)
                        .help("write `register(t0, space1)` or `packoffset(c1.y)`");
                }
            }
        }
    }

    /// `Some(None)` for a register that is meant for another stage's profile.
    fn register(&mut self, arguments: &'a [ast::ExprId], span: Span) -> Option<Option<Register>> {
        let ast = self.sema.ast;
        let mut register = Register { slot: None, space: None, span };
        for (position, &argument) in arguments.iter().enumerate() {
            let (word, extra) = match ast.expr(argument).kind {
                ast::ExprKind::Index(base, index) => {
                    let index = self.expression(index);
                    (base, self.sema.require_u32(index, "a register's offset").unwrap_or(0))
                }
                _ => (argument, 0),
            };
            let ast::ExprKind::Name(word) = ast.expr(word).kind else { return None };
            let word = ast.text(word);
            if let Some(space) = word.strip_prefix("space") {
                register.space = Some(space.parse().ok()?);
            } else if let Some(number) = word.get(1..).and_then(|digits| digits.parse::<u32>().ok())
            {
                let class = word.chars().next()?.to_ascii_lowercase();
                register.slot =
                    Some((class, number.checked_add(extra)?)).filter(|_| "bcistu".contains(class));
                register.slot?;
            } else if position > 0 || arguments.len() == 1 {
                return None;
            } else if !word.starts_with(crate::entry::profile_prefix(self.options.profile)) {
                return Some(None);
            }
        }
        Some(Some(register))
    }

    fn pack_offset(&self, arguments: &[ast::ExprId]) -> Option<u32> {
        let ast = self.sema.ast;
        let &[argument] = arguments else { return None };
        let (row, component) = match ast.expr(argument).kind {
            ast::ExprKind::Member(row, letter) => {
                let sets = [["x", "r"], ["y", "g"], ["z", "b"], ["w", "a"]];
                (row, sets.iter().position(|set| set.contains(&ast.text(letter)))? as u32)
            }
            _ => (argument, 0),
        };
        let ast::ExprKind::Name(row) = ast.expr(row).kind else { return None };
        let row: u32 = ast.text(row).strip_prefix(['c', 'C'])?.parse().ok()?;
        row.checked_mul(16).map(|offset| offset + 4 * component)
    }
}

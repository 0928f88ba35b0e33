//! Declares and defines functions.

use smallvec::smallvec;
use wavec_ir::spirv::ImageFormat;
use wavec_sema::check::function_body;
use wavec_sema::tree::{Function, FunctionId, Mode, Parameter, Storage, Traits, Variable};
use wavec_sema::{Rules, Ty};
use wavec_source::{Code, Span, Symbol};
use wavec_syntax::ast;

use crate::checker::Meaning;
use crate::layout::Places;
use crate::opaque::OpaqueType;
use crate::qualifier::Words;
use crate::{Checker, builtins};

impl<'a> Checker<'a> {
    pub(crate) fn function(&mut self, source: &'a ast::Function, attributes: &[ast::Attribute]) {
        let (name, span) = self.name(source.name);
        let qualifiers = self.qualifiers(&source.result.qualifiers);
        self.allow_only(
            &qualifiers,
            Words::PRECISE | Words::NON_UNIFORM | Words::SPIRV_INSTRUCTION,
            "a result",
        );
        self.layout(&qualifiers, Places::empty(), "a result");
        let result = self.resolve_type(&source.result);
        let result = self.require_sized(result, span);
        self.require_arithmetic(result, span);
        if self.contains_handle(result) {
            let message = format!("a function can't return `{}`", self.sema.type_name(result));
            self.report(Code::InvalidFunction, span, message);
        }
        let parameters = source.parameters.iter().map(|it| self.parameter(it)).collect();
        let function = Function {
            result_precision: self.precision_of(&qualifiers, result, span),
            result_is_precise: qualifiers.words.contains(Words::PRECISE),
            ..Function::new(name, span, parameters, result)
        };
        if self.is_es() && (!self.is_global() || builtins::exists(self, name)) {
            let message = match self.is_global() {
                true => format!("GLSL ES doesn't allow another `{name}` beside the built-in one"),
                false => "GLSL ES doesn't allow a declaration of a function here".into(),
            };
            self.report(Code::InvalidFunction, span, message);
        }
        let id = self.declare_function(function, source.body.is_some());
        self.function_attributes(attributes, id);
        if qualifiers.words.contains(Words::SPIRV_INSTRUCTION) {
            self.declare_instruction(id, source);
        }
        if let Some(body) = source.body {
            self.define(id, body);
        }
    }

    fn parameter(&mut self, source: &'a ast::Parameter) -> Parameter {
        let whole = self.span(source.range);
        let (name, span) = source.name.map_or_else(|| (Symbol::new(""), whole), |it| self.name(it));
        let qualifiers = self.qualifiers(&source.ty.qualifiers);
        let allowed = Words::CONST | Words::IN | Words::OUT | Words::PRECISE | Words::NON_UNIFORM;
        self.allow_only(
            &qualifiers,
            allowed | Words::MEMORY | Words::SPIRV_REFERENCE | Words::SPIRV_LITERAL,
            "a parameter",
        );
        let layout = self.layout(&qualifiers, Places::PARAMETER, "a parameter");
        let ty = self.resolve_type(&source.ty);
        let ty = self.with_extents(ty, &source.extents, span);
        let ty = self.require_value_type(ty, span);
        let ty = self.require_sized(ty, span);
        self.require_arithmetic(ty, span);
        let format = self.image_format_of(&layout, ty, span);

        let words = qualifiers.words;
        // Memory qualifiers say nothing about a copy.
        let mut traits = match self.is_descriptor(ty) {
            true => self.variable_traits(&qualifiers, ty),
            false => (words - Words::MEMORY).traits(),
        };
        let mode = match (words.contains(Words::IN), words.contains(Words::OUT)) {
            _ if words.contains(Words::SPIRV_REFERENCE) => Mode::Reference,
            _ if self.contains_opaque(ty, |it| it == OpaqueType::RayQuery) => Mode::Reference,
            (_, false) if self.contains_handle(ty) && self.opaque(ty).is_none() => Mode::Reference,
            (_, false) => Mode::In,
            (false, true) => Mode::Out,
            (true, true) => Mode::InOut,
        };
        if matches!(mode, Mode::Out | Mode::InOut) {
            if words.contains(Words::CONST) || self.contains_handle(ty) {
                let message = "a constant or a resource can't be an `out` parameter";
                self.report(Code::InvalidQualifier, span, message);
            }
        } else if words.contains(Words::CONST) && !self.contains_handle(ty) {
            traits |= Traits::READ_ONLY;
        }
        let precision = self.precision_of(&qualifiers, ty, span);
        let variable =
            Variable { precision, traits, ..Variable::new(name, ty, span, Storage::Local) };
        let variable = self.sema.tree.variables.push(variable);
        if format != ImageFormat::Unknown {
            self.image_formats.insert(variable, format);
        }
        Parameter { variable, mode }
    }

    /// Adds an overload, or finds the one that was declared with these parameter types.
    fn declare_function(&mut self, function: Function, is_definition: bool) -> FunctionId {
        let (name, span) = (function.name, function.span);
        let tree = &mut self.sema.tree;
        let ty = |parameter: &Parameter| tree.variables[parameter.variable].ty;
        let is_same = |&&id: &&FunctionId| {
            let theirs = tree.functions[id].parameters.iter().map(ty);
            theirs.eq(function.parameters.iter().map(ty).filter(|ty| !ty.is_error()))
        };
        let mut overloads = match self.scopes.get(name) {
            Some(Meaning::Functions(overloads)) => overloads.clone(),
            _ => smallvec![],
        };
        let same = overloads.iter().find(is_same);
        // A prototype inside a function names the same function as one outside it.
        let same = same.or_else(|| {
            self.entry
                .local_prototypes
                .iter()
                .filter(|&&id| tree.functions[id].name == name)
                .find(is_same)
        });
        let id = match same.copied() {
            Some(earlier) => self.redeclare_function(earlier, function, is_definition),
            None => tree.functions.push(function),
        };
        if !overloads.contains(&id) {
            overloads.push(id);
        }
        if !self.is_global() {
            self.entry.local_prototypes.push(id);
        }
        match self.scopes.get_in_current(name) {
            Some(Meaning::Functions(known)) => *known = overloads,
            _ => self.declare(name, span, Meaning::Functions(overloads)),
        }
        id
    }

    fn redeclare_function(
        &mut self,
        id: FunctionId,
        function: Function,
        is_definition: bool,
    ) -> FunctionId {
        let tree = &mut self.sema.tree;
        let (earlier, name, span) = (&tree.functions[id], function.name, function.span);
        let qualifiers = |it: &Parameter| {
            let variable = &tree.variables[it.variable];
            (it.mode, variable.precision, variable.traits.contains(Traits::READ_ONLY))
        };
        let results = [earlier.result, function.result];
        let (code, problem) = if results[0] != results[1] && !results.contains(&Ty::ERROR) {
            (Code::InvalidFunction, "was declared with another result type")
        } else if is_definition && earlier.body.is_some() {
            (Code::Redefinition, "is already defined")
        } else if !earlier
            .parameters
            .iter()
            .map(qualifiers)
            .eq(function.parameters.iter().map(qualifiers))
        {
            (Code::InvalidFunction, "was declared with other qualifiers on its parameters")
        } else {
            if is_definition {
                tree.functions[id] = Function { inlining: earlier.inlining, ..function };
            }
            return id;
        };
        let first = earlier.span;
        self.sema.report(code, span, format!("`{name}` {problem}")).label(first, "first here");
        if is_definition {
            self.sema.tree.functions[id] = function;
        }
        id
    }

    fn define(&mut self, id: FunctionId, body: ast::StmtId) {
        let Function { name, span, result, .. } = self.sema.tree.functions[id];
        if name.as_str() == "main" {
            self.check_main(id, span);
        }
        let first_expr = self.sema.tree.exprs.len();
        self.enter_scope();
        for index in 0..self.sema.tree.functions[id].parameters.len() {
            let variable = self.sema.tree.functions[id].parameters[index].variable;
            let Variable { name, span, .. } = self.sema.tree.variables[variable];
            if !name.as_str().is_empty() {
                self.declare(name, span, Meaning::Variable(variable));
            }
        }
        let checked = function_body(self, body, result);
        self.leave_scope();
        if !checked.returns_value && result != Ty::VOID && !result.is_error() {
            self.report(Code::InvalidFunction, span, format!("`{name}` never returns a value"));
        }
        self.sema.tree.functions[id].body = Some(checked.body);
        self.note_code(Some(id), first_expr);
    }

    fn check_main(&mut self, id: FunctionId, span: Span) {
        let main = &self.sema.tree.functions[id];
        if main.result != Ty::VOID && !main.result.is_error() || !main.parameters.is_empty() {
            self.report(Code::InvalidEntryPoint, span, "`main` must take and return nothing");
        }
        self.entry.main = Some(id);
    }
}

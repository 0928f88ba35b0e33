//! The integer formulas that stand in braces among a case's values.

use anyhow::{Context, Result, bail, ensure};

type Operator = (&'static str, fn(i128, i128) -> Option<i128>);

/// From the loosest to the tightest.
const LEVELS: &[&[Operator]] = &[
    &[("==", |x, y| Some((x == y).into()))],
    &[("<", |x, y| Some((x < y).into()))],
    &[("+", i128::checked_add), ("-", i128::checked_sub)],
    &[("*", i128::checked_mul), ("/", i128::checked_div), ("%", i128::checked_rem)],
    &[("**", |x, y| x.checked_pow(y.try_into().ok()?))],
];

pub(crate) fn evaluate(text: &str, index: usize, lanes: u32) -> Result<i128> {
    let spaced = text.replace('(', " ( ").replace(')', " ) ");
    let tokens = spaced.split_whitespace().rev().collect();
    let mut formula = Formula { tokens, index: index as i128, lanes: lanes.into() };
    let value = formula.binary(0).with_context(|| format!("in `{text}`"))?;
    ensure!(formula.tokens.is_empty(), "`{text}` has something left over");
    Ok(value)
}

struct Formula<'t> {
    /// The next one is last.
    tokens: Vec<&'t str>,
    index: i128,
    lanes: i128,
}

impl Formula<'_> {
    fn binary(&mut self, level: usize) -> Result<i128> {
        let Some(operators) = LEVELS.get(level) else { return self.operand() };
        let mut value = self.binary(level + 1)?;
        while let Some((name, apply)) =
            operators.iter().find(|(name, _)| self.tokens.last() == Some(name))
        {
            self.tokens.pop();
            let right = self.binary(level + 1)?;
            value = apply(value, right).with_context(|| format!("`{name}` has no result"))?;
        }
        Ok(value)
    }

    fn operand(&mut self) -> Result<i128> {
        Ok(match self.tokens.pop() {
            Some("i") => self.index,
            Some("lanes") => self.lanes,
            Some("lane") => self.index % self.lanes,
            Some("(") => {
                let value = self.binary(0)?;
                ensure!(self.tokens.pop() == Some(")"), "a `)` is missing");
                value
            }
            Some(digits) => digits.parse().with_context(|| format!("`{digits}` is no operand"))?,
            None => bail!("an operand is missing"),
        })
    }
}

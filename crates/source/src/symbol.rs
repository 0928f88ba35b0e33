//! Interned spellings.

use std::cell::RefCell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// A spelling that is stored once for the process, so that tokens can be shared between jobs.
///
/// It is compared and hashed by address. Never let the order of a map of symbols reach an output.
#[derive(Clone, Copy)]
pub struct Symbol(&'static &'static str);

type Table = FxHashMap<&'static str, Symbol>;

static ALL: Mutex<Table> = Mutex::new(Table::with_hasher(FxBuildHasher));

thread_local! {
    /// Keeps the workers of a batch off the lock.
    static SEEN: RefCell<Table> = const { RefCell::new(Table::with_hasher(FxBuildHasher)) };
}

impl Symbol {
    pub fn new(text: &str) -> Symbol {
        SEEN.with_borrow_mut(|seen| {
            if let Some(&symbol) = seen.get(text) {
                return symbol;
            }
            let symbol = Self::shared(text);
            seen.insert(symbol.as_str(), symbol);
            symbol
        })
    }

    #[cold]
    fn shared(text: &str) -> Symbol {
        let mut all = ALL.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(&symbol) = all.get(text) {
            return symbol;
        }
        let text: &'static str = Box::leak(text.into());
        let symbol = Symbol(Box::leak(Box::new(text)));
        all.insert(text, symbol);
        symbol
    }

    #[inline]
    pub fn as_str(self) -> &'static str {
        self.0
    }
}

impl PartialEq for Symbol {
    #[inline]
    fn eq(&self, other: &Symbol) -> bool {
        std::ptr::eq(self.0, other.0)
    }
}

impl Eq for Symbol {}

impl Hash for Symbol {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.0, state);
    }
}

impl From<&str> for Symbol {
    fn from(text: &str) -> Symbol {
        Symbol::new(text)
    }
}

impl fmt::Display for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Symbol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

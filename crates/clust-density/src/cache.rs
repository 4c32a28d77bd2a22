//! Values that a model works out when they are first needed.

use std::fmt::{self, Debug};
use std::sync::{Arc, OnceLock};

/// It follows from the rest of the model, so it plays no part in comparing or printing one.
pub(crate) struct Cache<T>(OnceLock<Arc<T>>);

impl<T> Cache<T> {
    pub(crate) fn holding(value: T) -> Self {
        Self(Arc::new(value).into())
    }

    /// `make` may use threads, so no lock is held meanwhile.
    pub(crate) fn get_or_try<E>(&self, make: impl FnOnce() -> Result<T, E>) -> Result<&T, E> {
        if let Some(value) = self.0.get() {
            return Ok(value);
        }
        let value = Arc::new(make()?);
        Ok(self.0.get_or_init(|| value))
    }

    pub(crate) fn get_or(&self, make: impl FnOnce() -> T) -> &T {
        self.0.get_or_init(|| Arc::new(make()))
    }
}

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Clone for Cache<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Cache<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T> Debug for Cache<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("..")
    }
}

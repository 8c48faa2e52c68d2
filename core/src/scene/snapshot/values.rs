//! Users' values in a snapshot, with their type erased.

use std::any::Any;
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser};

use crate::schedule::Contained;

/// A type that snapshots can copy and save files can hold. Derive `Clone`, `Serialize` and
/// `Deserialize` for it.
pub trait Saveable: Clone + Serialize + DeserializeOwned + Send + Sync + 'static {}

impl<T: Clone + Serialize + DeserializeOwned + Send + Sync + 'static> Saveable for T {}

/// A list of values of one type. Clones share it.
#[derive(Clone)]
pub(crate) struct Values(Arc<dyn AnyValues>);

trait AnyValues: Any + Send + Sync {
    fn len(&self) -> usize;

    fn encode(&self) -> Result<Vec<u8>, rmp_serde::encode::Error>;
}

impl<T: Saveable> AnyValues for Contained<Vec<T>> {
    fn len(&self) -> usize {
        Vec::len(self)
    }

    /// Fields keep their names, so that a type which has changed is noticed, or still fits.
    fn encode(&self) -> Result<Vec<u8>, rmp_serde::encode::Error> {
        rmp_serde::to_vec_named(&**self)
    }
}

/// Values from a file, whose type has yet to be looked up by its name.
struct Encoded(Vec<u8>);

impl AnyValues for Encoded {
    fn len(&self) -> usize {
        0
    }

    fn encode(&self) -> Result<Vec<u8>, rmp_serde::encode::Error> {
        Ok(self.0.clone())
    }
}

impl Values {
    pub(crate) fn new<T: Saveable>(values: Vec<T>) -> Self {
        Self(Arc::new(Contained::new(values)))
    }

    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(crate) fn as_slice<T: 'static>(&self) -> &[T] {
        let values = (&*self.0 as &dyn Any).downcast_ref::<Contained<Vec<T>>>();
        values.expect("values are used as the type that their name stands for")
    }

    /// Reads values that came from a file as `T`.
    pub(crate) fn decode<T: DeserializeOwned>(&self) -> Result<Vec<T>, String> {
        let encoded = (&*self.0 as &dyn Any).downcast_ref::<Encoded>();
        decode(&encoded.expect("values are decoded once").0)
    }
}

/// Reads MessagePack. Its nesting is limited, so that it cannot overflow the stack.
pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, String> {
    const MOST_DEPTH: usize = 128;
    let mut reader = rmp_serde::Deserializer::from_read_ref(bytes);
    reader.set_max_depth(MOST_DEPTH);
    T::deserialize(&mut reader).map_err(|cause| cause.to_string())
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0.encode().map_err(ser::Error::custom)?)
    }
}

impl<'de> Deserialize<'de> for Values {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Arc::new(Encoded(serde_bytes::deserialize(deserializer)?))))
    }
}

//! A hash of all that a value tells serde, to find out whether JSON has changed the value.
//!
//! JSON writes `None`, `Some(None)`, `Some(())` and `Some(f32::INFINITY)` alike, but their
//! fingerprints differ. The order within a sequence or a map does not count: JSON keeps it, and two
//! equal hash sets would otherwise differ.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::ser::{self, Serialize, Serializer};
use serde_json::{Error, Result};

pub(super) fn fingerprint(value: &(impl Serialize + ?Sized)) -> Result<u64> {
    value.serialize(Fingerprinter)
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

struct Fingerprinter;

/// A value with parts, while they are being added.
struct Compound {
    sum: u64,
    /// The fingerprint of a map's last key.
    key: u64,
}

impl Compound {
    fn of(kind: impl Hash) -> Result<Self> {
        Ok(Self { sum: hash(kind), key: 0 })
    }

    fn add(&mut self, key: impl Hash, value: &(impl Serialize + ?Sized)) -> Result<()> {
        self.sum = self.sum.wrapping_add(hash((key, fingerprint(value)?)));
        Ok(())
    }
}

/// Each method hashes its own name and the expression given for it.
macro_rules! leaves {
    ($($method:ident($($argument:ident: $type:ty),*) => $content:expr;)*) => {$(
        fn $method(self, $($argument: $type),*) -> Result<u64> {
            Ok(hash((stringify!($method), $content)))
        }
    )*};
}

/// Each method starts a [`Compound`] from its own name and the expression given for it.
macro_rules! compounds {
    ($($method:ident($($argument:ident: $type:ty),*) => $kind:expr;)*) => {$(
        fn $method(self, $($argument: $type),*) -> Result<Compound> {
            Compound::of((stringify!($method), $kind))
        }
    )*};
}

type Name = &'static str;

impl Serializer for Fingerprinter {
    type Ok = u64;
    type Error = Error;
    type SerializeSeq = Compound;
    type SerializeTuple = Compound;
    type SerializeTupleStruct = Compound;
    type SerializeTupleVariant = Compound;
    type SerializeMap = Compound;
    type SerializeStruct = Compound;
    type SerializeStructVariant = Compound;

    leaves! {
        serialize_bool(value: bool) => value;
        serialize_i8(value: i8) => value;
        serialize_i16(value: i16) => value;
        serialize_i32(value: i32) => value;
        serialize_i64(value: i64) => value;
        serialize_i128(value: i128) => value;
        serialize_u8(value: u8) => value;
        serialize_u16(value: u16) => value;
        serialize_u32(value: u32) => value;
        serialize_u64(value: u64) => value;
        serialize_u128(value: u128) => value;
        serialize_f32(value: f32) => value.to_bits();
        serialize_f64(value: f64) => value.to_bits();
        serialize_char(value: char) => value;
        // A `RawValue` comes as a string, and loses its line breaks on purpose.
        serialize_str(value: &str) => value.replace(['\n', '\r'], "");
        serialize_bytes(value: &[u8]) => value;
        serialize_none() => ();
        serialize_unit() => ();
        serialize_unit_struct(name: Name) => name;
        serialize_unit_variant(_enum: Name, index: u32, _name: Name) => index;
    }

    compounds! {
        serialize_seq(_len: Option<usize>) => ();
        serialize_tuple(_len: usize) => ();
        serialize_tuple_struct(name: Name, _len: usize) => name;
        serialize_tuple_variant(_enum: Name, index: u32, _name: Name, _len: usize) => index;
        serialize_map(_len: Option<usize>) => ();
        serialize_struct(name: Name, _len: usize) => name;
        serialize_struct_variant(_enum: Name, index: u32, _name: Name, _len: usize) => index;
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<u64> {
        Ok(hash(("some", fingerprint(value)?)))
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: Name, value: &T) -> Result<u64> {
        Ok(hash((name, fingerprint(value)?)))
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _enum: Name,
        index: u32,
        _name: Name,
        value: &T,
    ) -> Result<u64> {
        Ok(hash((index, fingerprint(value)?)))
    }
}

macro_rules! parts {
    ($($Trait:ident::$method:ident($($key:ident)?);)*) => {$(
        impl ser::$Trait for Compound {
            type Ok = u64;
            type Error = Error;

            fn $method<T: Serialize + ?Sized>(&mut self, $($key: Name,)? value: &T) -> Result<()> {
                self.add(($($key,)?), value)
            }

            fn end(self) -> Result<u64> {
                Ok(self.sum)
            }
        }
    )*};
}

parts! {
    SerializeSeq::serialize_element();
    SerializeTuple::serialize_element();
    SerializeTupleStruct::serialize_field();
    SerializeTupleVariant::serialize_field();
    SerializeStruct::serialize_field(name);
    SerializeStructVariant::serialize_field(name);
}

impl ser::SerializeMap for Compound {
    type Ok = u64;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<()> {
        fingerprint(key).map(|key| self.key = key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<()> {
        self.add(self.key, value)
    }

    fn end(self) -> Result<u64> {
        Ok(self.sum)
    }
}

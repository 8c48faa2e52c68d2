//! Hashing any value that can be serialized, alike on every platform.

use std::hash::Hasher;

use serde::Serialize;
use serde::de::value::Error;
use serde::ser::{self, Serializer};

use super::StateHasher;

impl StateHasher {
    /// # Panics
    ///
    /// If the value refuses to be serialized, which fails a hash as a panic in it would.
    pub(crate) fn write_serialized(&mut self, value: &impl Serialize) {
        value.serialize(Feed(self)).unwrap_or_else(|error| panic!("{error}"));
    }
}

struct Feed<'a>(&'a mut StateHasher);

type Fed = Result<(), Error>;

macro_rules! numbers {
    ($($method:ident: $number:ty),*) => {
        $(#[inline]
        fn $method(self, value: $number) -> Fed {
            self.serialize_bytes_alone(&value.to_le_bytes())
        })*
    };
}

impl Feed<'_> {
    #[inline]
    fn serialize_bytes_alone(self, bytes: &[u8]) -> Fed {
        self.0.write(bytes);
        Ok(())
    }

    /// Writes a length or the number of a variant.
    #[inline]
    fn after(self, number: usize) -> Self {
        self.0.write_usize(number);
        self
    }
}

impl Serializer for Feed<'_> {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    numbers!(serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64);
    numbers!(serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64);
    numbers!(serialize_i128: i128, serialize_u128: u128);

    fn is_human_readable(&self) -> bool {
        false
    }

    #[inline]
    fn serialize_f32(self, value: f32) -> Fed {
        self.0.write_f32(value);
        Ok(())
    }

    #[inline]
    fn serialize_f64(self, value: f64) -> Fed {
        self.0.write_f64(value);
        Ok(())
    }

    #[inline]
    fn serialize_bool(self, value: bool) -> Fed {
        self.serialize_u8(value.into())
    }

    fn serialize_char(self, value: char) -> Fed {
        self.serialize_u32(value.into())
    }

    fn serialize_str(self, value: &str) -> Fed {
        self.serialize_bytes(value.as_bytes())
    }

    fn serialize_bytes(self, value: &[u8]) -> Fed {
        self.after(value.len()).serialize_bytes_alone(value)
    }

    fn serialize_none(self) -> Fed {
        self.serialize_bool(false)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Fed {
        (true, value).serialize(self)
    }

    fn serialize_unit(self) -> Fed {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> Fed {
        Ok(())
    }

    #[inline]
    fn serialize_unit_variant(self, _: &str, variant: u32, _: &str) -> Fed {
        self.serialize_u32(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, name: &str, value: &T) -> Fed {
        // Cosmetic timers and listeners take serials too, so these ids depend on the frames.
        if matches!(name, "TimerId" | "ListenerId") { Ok(()) } else { value.serialize(self) }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        variant: u32,
        _: &str,
        value: &T,
    ) -> Fed {
        (variant, value).serialize(self)
    }

    fn serialize_seq(self, len: Option<usize>) -> Result<Self, Error> {
        Ok(self.after(len.unwrap_or(0)))
    }

    fn serialize_map(self, len: Option<usize>) -> Result<Self, Error> {
        self.serialize_seq(len)
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    fn serialize_tuple_variant(self, _: &str, it: u32, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self.after(it as usize))
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self)
    }

    fn serialize_struct_variant(self, _: &str, it: u32, _: &str, _: usize) -> Result<Self, Error> {
        Ok(self.after(it as usize))
    }
}

macro_rules! compound {
    ($Trait:ident: $($method:ident($($name:ty)?)),*) => {
        impl ser::$Trait for Feed<'_> {
            type Ok = ();
            type Error = Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $(_: $name,)? value: &T) -> Fed {
                value.serialize(Feed(self.0))
            })*

            fn end(self) -> Fed {
                Ok(())
            }
        }
    };
}

compound!(SerializeSeq: serialize_element());
compound!(SerializeTuple: serialize_element());
compound!(SerializeTupleStruct: serialize_field());
compound!(SerializeTupleVariant: serialize_field());
compound!(SerializeMap: serialize_key(), serialize_value());
compound!(SerializeStruct: serialize_field(&str));
compound!(SerializeStructVariant: serialize_field(&str));

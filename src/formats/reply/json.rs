//! Reads clasp's JSON as a stream, since it may hold millions of models or be cut off.

use super::{CountKind, Model, Reader};
use crate::{Error, Result};
use serde::de::{self, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess};
use std::{fmt, io::Read};

/// What the reply says beside its models. Keys come in any order, so it is applied at the end.
#[derive(Default)]
struct Summary {
    result: String,
    models: Option<Models>,
    /// Why a model was refused.
    failure: Option<Error>,
}

#[derive(serde::Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Models {
    number: u64,
    more: String,
}

impl<F: FnMut(&Model) -> Result<()>> Reader<F> {
    pub(super) fn json(&mut self, input: impl Read) -> Result<()> {
        let mut summary = Summary::default();
        let mut parser = serde_json::Deserializer::from_reader(input);
        let read = Nested(self, &mut summary).deserialize(&mut parser).and_then(|()| parser.end());
        match (summary.failure, read) {
            (Some(failure), _) => return Err(failure),
            (None, Err(error)) if error.is_eof() => self.give_up("the reply is cut off"),
            (None, Err(error)) => {
                return Err(Error::input(format!("this is not clasp's JSON: {error}")));
            }
            (None, Ok(())) => drop(self.status(&summary.result)?),
        }
        match summary.models {
            Some(models) if models.more == "no" => {
                self.count(models.number.into(), CountKind::Listed)
            }
            _ => Ok(()),
        }
    }
}

/// The document, or one of the lists and objects on the way to its witnesses.
struct Nested<'a, F>(&'a mut Reader<F>, &'a mut Summary);

impl<'de, F: FnMut(&Model) -> Result<()>> DeserializeSeed<'de> for Nested<'_, F> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, parser: D) -> Result<(), D::Error> {
        parser.deserialize_any(self)
    }
}

impl<'de, F: FnMut(&Model) -> Result<()>> de::Visitor<'de> for Nested<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list or an object")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(Nested(self.0, self.1))?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        const KNOWN: &[&str] =
            &["Solver", "Input", "Calls", "Time", "Stats", "Threads", "Winner", "Start", "Stop"];
        let Nested(reader, summary) = self;
        while let Some(key) = object.next_key::<String>()? {
            match key.as_str() {
                "Call" | "Witnesses" => object.next_value_seed(Nested(reader, summary))?,
                "Result" => summary.result = object.next_value()?,
                "Models" => summary.models = Some(object.next_value()?),
                "Value" => {
                    for literal in object.next_value::<Vec<i64>>()? {
                        reader.assign(literal.unsigned_abs(), literal > 0);
                    }
                    summary.failure = reader.end_model().err();
                    if summary.failure.is_some() {
                        return Err(de::Error::custom("a model was refused"));
                    }
                }
                "INTERRUPTED" | "TIME LIMIT" => {
                    object.next_value::<IgnoredAny>()?;
                    reader.give_up("the solver was interrupted or reached its time limit");
                }
                key if KNOWN.contains(&key) => drop(object.next_value::<IgnoredAny>()?),
                key => {
                    return Err(de::Error::unknown_field(&crate::runtime::printable(key), KNOWN));
                }
            }
        }
        Ok(())
    }
}

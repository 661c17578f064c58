//! Holds each output format to its expected text.

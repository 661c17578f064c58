//! Holds the search under the bound to the oracle.

//! Facts about a code point, and its safe visible form.

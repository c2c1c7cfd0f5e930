- id: mojiscope
  name: mojiscope
  description: Find harmful BOMs, mojibake, invalid bytes and wrong charset declarations.
  entry: mojiscope check --as-found --
  language: rust
  # Not `text`: pre-commit takes UTF-16 for binary.
  types: [file]

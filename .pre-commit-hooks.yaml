- id: mojiscope
  name: mojiscope
  description: Find harmful BOMs, mojibake, invalid bytes and wrong charset declarations.
  entry: mojiscope check --
  language: rust
  types: [text]

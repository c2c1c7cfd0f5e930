//! The options that steer a guess at an encoding.

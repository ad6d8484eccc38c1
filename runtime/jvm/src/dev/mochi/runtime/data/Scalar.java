package dev.mochi.runtime.data;

/** An unquoted value of YAML. */
record Scalar(String text) {}

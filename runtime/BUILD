# The compiler carries these as source, and each build compiles them with its own toolchain.
files(sources=["std/**/*.mochi", "c/**/*", "jvm/**/*", "php/**/*", "rust/**/*", "!rust/target/**/*"])

package fathom.tla.syntax;

/**
 * A name that has two definitions in one module, through {@code EXTENDS} or {@code INSTANCE}. TLA+
 * forbids that unless they are the same. The parser warns, and keeps the first.
 *
 * @param used what the name stands for in the module: the kept definition, or an instance's copy
 * @param file the module's file
 * @param isInRoot whether that is the root module, whose names the config and the options use
 */
public record Duplicate(
    Definition used, Definition kept, Definition dropped, String file, boolean isInRoot) {}

/**
 * Turns files into {@link fathom.model.Sources}, and those into a {@link fathom.model.syntax.Spec}:
 * it finds modules, reads the config and applies it. {@link fathom.model.front.FrontEnd} is the
 * entry; the other public types are what {@code fathom.model.sany} sees from its own class loader.
 * It depends on {@code fathom.model}, {@code fathom.model.syntax} and the registry of {@code
 * fathom.model.library}.
 */
package fathom.model.front;

/**
 * Turns a parsed spec into a {@link fathom.model.Model}: start with {@link fathom.tla.TlaModels}.
 * It may depend on every package below it, and none of those depends on it.
 */
package fathom.tla;

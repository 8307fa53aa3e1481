/**
 * A compiled spec as a {@link fathom.model.Model}: expansion, memoizing, symmetry and views, and
 * traces. {@link fathom.tla.TlaModels} is the way in. It depends on the compiler and all below it.
 */
package fathom.tla.expand;

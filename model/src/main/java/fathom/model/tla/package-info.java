/**
 * A compiled spec as a {@link fathom.model.Model}: expansion, memoizing, symmetry and views, and
 * traces. {@link fathom.model.tla.TlaModels} is the way in. It depends on the compiler and all
 * below it.
 */
package fathom.model.tla;

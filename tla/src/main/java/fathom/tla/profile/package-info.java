/**
 * Finds where a search's states and time come from, for {@code --profile}. A search without that
 * option runs none of it. It depends on {@code expand} and on what that uses.
 */
package fathom.tla.profile;

package fathom.protocol.api;

import java.util.List;

/**
 * What a coordinator knows of its users.
 *
 * @param you the name in the caller's credentials
 * @param isAdministrator whether the caller may change any job, and revoke users
 * @param revoked the users who are shut out
 */
public record UserListing(String you, boolean isAdministrator, List<String> revoked) {}

package fathom.tla.parse.sany;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import tla2sany.st.SyntaxTreeConstants;
import tla2sany.st.TreeNode;

/**
 * Reduces a PlusCal translation to what it says. It leaves out comments and layout, and what
 * differs between versions of the translator: the order of units and of variables, and the line
 * numbers in the messages of assertions.
 */
final class TranslationShape {
  private TranslationShape() {}

  static Set<String> of(ModuleOutline module) {
    Set<String> units = new TreeSet<>();
    for (TreeNode unit : module.tree().heirs()[2].heirs()) {
      if (unit.isKind(SyntaxTreeConstants.N_VariableDeclaration)) {
        for (int i = 1; i < unit.heirs().length; i += 2) {
          units.add("VARIABLE " + unit.heirs()[i].getImage());
        }
      } else {
        units.add(shape(unit, false));
      }
    }
    return units;
  }

  private static String shape(TreeNode node, boolean isListOfVariables) {
    TreeNode[] children = node.heirs();
    if (children.length == 0) {
      String image = node.getImage();
      // An operator or a string has a node's kind too, but it has its own text for an image.
      boolean isEmptyNode = node.getKind() > SyntaxTreeConstants.NULL_ID && image.startsWith("N_");
      return isEmptyNode ? "" : image.startsWith("\"Failure of assertion") ? "\"\"" : image;
    }
    List<String> parts = new ArrayList<>();
    for (TreeNode child : children) {
      String first = parts.isEmpty() ? "" : parts.get(0);
      String part = shape(child, first.equals("UNCHANGED") || first.equals("vars"));
      if (!part.isEmpty()) {
        parts.add(part);
      }
    }
    if (isListOfVariables && node.isKind(SyntaxTreeConstants.N_Tuple)) {
      Collections.sort(parts);
    }
    return parts.size() == 1 ? parts.get(0) : "{" + String.join(" ", parts) + "}";
  }
}

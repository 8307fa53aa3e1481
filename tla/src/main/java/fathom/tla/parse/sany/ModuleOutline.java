package fathom.tla.parse.sany;

import fathom.model.Place;
import fathom.model.SpecException;
import fathom.tla.parse.text.InputLimits;
import fathom.tla.parse.text.Unicode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import tla2sany.parser.TLAplusParser;
import tla2sany.st.SyntaxTreeConstants;
import tla2sany.st.TreeNode;

/**
 * A module's syntax tree, and the modules that it names.
 *
 * @param extended the name tokens of its {@code EXTENDS}
 * @param instantiated the name tokens of its instances, without those of its inner modules
 */
record ModuleOutline(
    TreeNode tree,
    List<TreeNode> extended,
    List<TreeNode> instantiated,
    List<ModuleOutline> inner) {

  /** Parses a text whose first line has the given number. */
  static ModuleOutline parse(
      TextOrigin origin, String text, int firstLine, Diagnostics diagnostics) {
    if (!Pattern.compile("---- *MODULE").matcher(text).find()) {
      String message =
          text.indexOf(0) >= 0
              ? Unicode.unexpected('\0')
              : "The file has no header such as ---- MODULE Name ----.";
      throw origin.error(message, new Place(origin.file(), 1, 1, 1, 1));
    }
    TLAplusParser parser = new TLAplusParser(new UnicodeLexer(origin, text, firstLine));
    try {
      if (!parser.parse()) {
        throw diagnostics.syntaxError(origin);
      }
    } catch (SpecException e) {
      throw e;
    } catch (RuntimeException e) {
      // SANY trips over some malformed text instead of reporting it.
      throw origin.error("Syntax error near here.", origin.place(parser.token));
    }
    return of(parser.rootNode(), origin, 0);
  }

  TreeNode nameToken() {
    return tree.heirs()[0].heirs()[1];
  }

  String name() {
    return nameToken().getImage();
  }

  private static ModuleOutline of(TreeNode module, TextOrigin origin, int depth) {
    ModuleOutline outline =
        new ModuleOutline(module, new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    TreeNode[] extendsClause = module.heirs()[1].heirs();
    for (int i = 1; i < extendsClause.length; i += 2) {
      outline.extended.add(extendsClause[i]);
    }
    outline.scan(module.heirs()[2], origin, depth);
    return outline;
  }

  private void scan(TreeNode node, TextOrigin origin, int depth) {
    if (depth > InputLimits.SYNTAX_DEPTH) {
      throw origin.error(
          "Expressions are nested beyond the limit of " + InputLimits.SYNTAX_DEPTH + ".",
          origin.place(node.getLocation()));
    }
    if (node.isKind(SyntaxTreeConstants.N_Module)) {
      inner.add(of(node, origin, depth + 1));
      return;
    }
    TreeNode[] children = node.heirs();
    if (node.isKind(SyntaxTreeConstants.N_NonLocalInstance)) {
      instantiated.add(children[1]);
    }
    for (TreeNode child : children) {
      scan(child, origin, depth + 1);
    }
  }
}

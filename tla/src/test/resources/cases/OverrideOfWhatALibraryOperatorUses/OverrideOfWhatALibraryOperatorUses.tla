---- MODULE OverrideOfWhatALibraryOperatorUses ----
EXTENDS Naturals, Bags
VARIABLE box
Visible(B) == DOMAIN B \ {"hidden"}
Init == box = SetToBag({"shown"})
Next == box' = SetToBag({"hidden"})
Inv == \E item \in DOMAIN box : BagIn(item, box)
====

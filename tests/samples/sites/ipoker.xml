<?xml version="1.0" encoding="utf-8"?>
<session sessioncode="1">
  <game gamecode="1001">
    <general>
      <players>
        <player seat="1" name="Ann" chips="$100" dealer="1" win="$11.20" bet="$8" />
        <player seat="2" name="Bo B" chips="$80.25" dealer="0" win="$0" bet="$0.50" />
        <player seat="3" name="Hero" chips="$100" dealer="0" win="$0" bet="$3" />
      </players>
    </general>
    <round no="0">
      <action no="1" player="Bo B" type="1" sum="$0.50" />
      <action no="2" player="Hero" type="2" sum="$1" />
    </round>
    <round no="1">
      <cards type="Pocket" player="Ann">X X</cards>
      <action no="3" player="Ann" type="23" sum="$3" />
      <cards type="Pocket" player="Bo B">X X</cards>
      <action no="4" player="Bo B" type="0" sum="$0" />
      <cards type="Pocket" player="Hero">hA h9</cards>
      <action no="5" player="Hero" type="3" sum="$2" />
    </round>
    <round no="2">
      <cards type="Flop" player="">h2 h7 cK</cards>
      <action no="6" player="Hero" type="4" sum="$0" />
      <action no="7" player="Ann" type="5" sum="$5" />
      <action no="8" player="Hero" type="0" sum="$0" />
    </round>
  </game>
</session>

<?xml version="1.0"?>
<ruleset name="Mochi">
    <file>src</file>
    <file>templates</file>
    <rule ref="PSR12">
        <!-- PSR-12 sets no hard limit. -->
        <exclude name="Generic.Files.LineLength"/>
        <!-- This release is older than typed constants and readonly classes, and misreads them. -->
        <exclude name="Generic.NamingConventions.UpperCaseConstantName"/>
        <exclude name="PSR1.Files.SideEffects"/>
    </rule>
    <rule ref="Generic.CodeAnalysis.EmptyPHPStatement"/>
    <rule ref="Generic.CodeAnalysis.JumbledIncrementer"/>
    <rule ref="Generic.CodeAnalysis.UnconditionalIfStatement"/>
    <rule ref="Generic.CodeAnalysis.UselessOverridingMethod"/>
    <rule ref="Squiz.PHP.Eval"/>
    <rule ref="Squiz.PHP.GlobalKeyword"/>
</ruleset>

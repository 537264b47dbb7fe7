import pytest

from moorline.anchors.parse.document import Document

JAVA = "package com.shop;\nclass Cart<T> { void add() {} }"
PHP = "<?php\nnamespace App\\Http;\nclass User { function show() {} }"
GO = "package server\ntype Pool[T any] struct{}\nfunc (p *Pool[T]) Start() {}"
RUST = "impl<T> Ring<T> { fn new() {} }\nmacro_rules! ensure { () => {} }"
HCL = 'variable "region" {}\nlocals {\n  zone = 1\n}'


@pytest.mark.parametrize(
    ("file", "code", "written", "path"),
    [
        ("Cart.java", JAVA, "com.shop.Cart#add", "Cart.add"),
        ("Cart.java", JAVA, "Cart<T>.add", "Cart.add"),
        ("Cart.java", JAVA, "com.bank.Cart", None),
        ("a.kt", "package auth\n\nclass Login", "auth.Login", "Login"),
        ("a.scala", "package shop\n\nobject Pricing", "shop.Pricing", "Pricing"),
        ("a.proto", 'syntax = "proto3";\npackage shelf.v1;\nmessage Book {}', "shelf.v1.Book", "Book"),
        ("a.cs", "class Box<T> { void Put() {} }", "Box<T>.Put", "Box.Put"),
        ("a.cs", "class Box<T> { void Put<U>() {} }", "Box<List<T>>.Put<U>", "Box.Put"),
        ("a.cpp", "template <class T> void Ring<T>::push() {}", "Ring<T>::push", "Ring.push"),
        ("a.php", PHP, "\\App\\Http\\User::show", "User.show"),
        ("a.php", PHP, "User->show()", "User.show"),
        ("a.go", GO, "server.(*Pool[T]).Start", "Pool.Start"),
        ("a.rs", RUST, "Ring::<T>::new", "Ring.new"),
        ("a.rs", RUST, "ensure!", "ensure"),
        ("a.lua", "function Chest:add() end", "Chest:add", "Chest.add"),
        ("a.swift", "struct Player {\n  func play(track: Int) {}\n}", "Player.play(track:)", "Player.play"),
        ("a.ex", "defmodule Ledger do\n  def post(a), do: a\nend", "Ledger.post/1", "Ledger.post"),
        ("a.tf", HCL, "var.region", "variable.region"),
        ("a.tf", HCL, "local.zone", "locals.zone"),
    ],
)
def test_a_name_resolves_as_its_language_spells_it(file, code, written, path):
    found = Document(file, code.encode() + b"\n").syntax.names.resolve(written)
    assert [".".join(each) for each in found] == ([path] if path else [])


def test_lines_are_those_saved_where_the_parser_was_shown_them_joined():
    syntax = Document("a.scala", b"val a = 1 +\n  2\nval b = 3\n").syntax
    assert [line for line, _, _ in syntax.regions(("b",))] == [3]

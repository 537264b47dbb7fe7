(function_item name: (_) @name body: (_) @local) @symbol
(function_signature_item name: (_) @name) @symbol
(struct_item name: (_) @name) @symbol
(enum_item name: (_) @name) @symbol
(union_item name: (_) @name) @symbol
(trait_item name: (_) @name) @symbol
(type_item name: (_) @name) @symbol
(associated_type name: (_) @name) @symbol
(mod_item name: (_) @name) @symbol
(macro_definition name: (_) @name) @symbol

(const_item name: (_) @name) @value
(static_item name: (_) @name) @value
(field_declaration name: (_) @name) @value
(enum_variant name: (_) @name) @value

(closure_expression) @local

; items.py names it after its type.
(impl_item) @scope
; declared.py finds the items among its tokens.
(macro_invocation (token_tree) @scope)

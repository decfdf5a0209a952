;; Does one thing to many cells in one call, since a call from Python costs far more than the work
;; does. $places holds three i32 for each cell: its sheet, row and column, counted from 0.
;; Each function writes one record for each cell to $out, and returns how many cells it has done.
(module
  (import "formulon" "memory" (memory 1))
  (import "formulon" "fm_workbook_get_value"
    (func $get_value (param i32 i32 i32 i32 i32) (result i32)))
  (import "formulon" "fm_workbook_spill_info"
    (func $spill_info (param i32 i32 i32 i32 i32) (result i32)))
  (import "formulon" "fm_workbook_set_formula"
    (func $set_formula (param i32 i32 i32 i32 i32) (result i32)))

  ;; Gives each cell the next formula in $texts, where a null byte follows each.
  ;; Writes one byte for each cell, which is 1 if formulon refuses the formula.
  (func (export "set_formulas")
    (param $book i32) (param $places i32) (param $count i32) (param $out i32)
    (param $texts i32) (result i32)
    (local $done i32)
    (block $stop
      (loop $next_cell
        (br_if $stop (i32.eq (local.get $done) (local.get $count)))
        (i32.store8
          (i32.add (local.get $out) (local.get $done))
          (i32.ne
            (i32.const 0)
            (call $set_formula
              (local.get $book)
              (i32.load offset=0 (local.get $places))
              (i32.load offset=4 (local.get $places))
              (i32.load offset=8 (local.get $places))
              (local.get $texts))))
        (loop $next_byte
          (i32.load8_u (local.get $texts))
          (local.set $texts (i32.add (local.get $texts) (i32.const 1)))
          (br_if $next_byte))
        (local.set $places (i32.add (local.get $places) (i32.const 12)))
        (local.set $done (i32.add (local.get $done) (i32.const 1)))
        (br $next_cell)))
    (local.get $done))

  ;; Writes an fm_value_t of 16 bytes for each cell. A text lasts only until formulon's next call,
  ;; so each is copied to $texts, with a null byte after it. Stops early when $texts is full.
  ;; The second result is where the copies end.
  (func (export "values")
    (param $book i32) (param $places i32) (param $count i32) (param $out i32)
    (param $texts i32) (param $texts_end i32) (result i32 i32)
    (local $done i32) (local $text i32) (local $byte i32)
    (block $stop
      (loop $next_cell
        (br_if $stop (i32.eq (local.get $done) (local.get $count)))
        (br_if $stop
          (call $get_value
            (local.get $book)
            (i32.load offset=0 (local.get $places))
            (i32.load offset=4 (local.get $places))
            (i32.load offset=8 (local.get $places))
            (local.get $out)))
        (if (i32.eq (i32.load (local.get $out)) (i32.const 3))  ;; The value is a text.
          (then
            (local.set $text (i32.load offset=8 (local.get $out)))
            (loop $next_byte
              (br_if $stop (i32.eq (local.get $texts) (local.get $texts_end)))
              (local.set $byte (i32.load8_u (local.get $text)))
              (i32.store8 (local.get $texts) (local.get $byte))
              (local.set $text (i32.add (local.get $text) (i32.const 1)))
              (local.set $texts (i32.add (local.get $texts) (i32.const 1)))
              (br_if $next_byte (local.get $byte)))))
        (local.set $places (i32.add (local.get $places) (i32.const 12)))
        (local.set $out (i32.add (local.get $out) (i32.const 16)))
        (local.set $done (i32.add (local.get $done) (i32.const 1)))
        (br $next_cell)))
    (local.get $done)
    (local.get $texts))

  ;; Writes an fm_spill_info_t of 20 bytes for each cell.
  (func (export "spills")
    (param $book i32) (param $places i32) (param $count i32) (param $out i32) (result i32)
    (local $done i32)
    (block $stop
      (loop $next_cell
        (br_if $stop (i32.eq (local.get $done) (local.get $count)))
        (br_if $stop
          (call $spill_info
            (local.get $book)
            (i32.load offset=0 (local.get $places))
            (i32.load offset=4 (local.get $places))
            (i32.load offset=8 (local.get $places))
            (local.get $out)))
        (local.set $places (i32.add (local.get $places) (i32.const 12)))
        (local.set $out (i32.add (local.get $out) (i32.const 20)))
        (local.set $done (i32.add (local.get $done) (i32.const 1)))
        (br $next_cell)))
    (local.get $done)))

type span = { start : int; stop : int }

let merge merged span =
  match merged with
  | last :: rest when last.stop >= span.start ->
      { last with stop = max last.stop span.stop } :: rest
  | _ -> span :: merged

let () =
  let sum = ref 0 in
  for day = 1 to int_of_string Sys.argv.(1) do
    let booking at =
      let each = at + 1 in
      let start = each * (each + day) mod 100003 in
      { start; stop = start + (each mod 17) + 1 }
    in
    let spans = List.sort (fun one other -> one.start - other.start) (List.init 10000 booking) in
    let merged = List.fold_left merge [] spans in
    List.iter (fun span -> sum := !sum + 1 + span.stop - span.start) merged
  done;
  Printf.printf "%d\n" !sum

let () =
  let size = int_of_string Sys.argv.(1) in
  let text = String.init size (fun at -> "abcdef".[(at + 1) * (at + 1) mod 10007 mod 6]) in
  let codes = Hashtbl.create 16 in
  String.iteri (fun code letter -> Hashtbl.add codes (String.make 1 letter) code) "abcdef";
  let packed (phrase, sum) letter =
    let letter = String.make 1 letter in
    let longer = phrase ^ letter in
    if Hashtbl.mem codes longer then (longer, sum)
    else begin
      if Hashtbl.length codes < 4096 then Hashtbl.add codes longer (Hashtbl.length codes);
      (letter, sum + Hashtbl.find codes phrase)
    end
  in
  let phrase, sum = String.fold_left packed ("", 0) text in
  Printf.printf "%d\n" (sum + Hashtbl.find codes phrase)
